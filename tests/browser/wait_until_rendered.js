// Resolves once the fonts are loaded and the step is drawn for this viewport. Rejects after timeoutSeconds.
async ([stepUrl, timeoutSeconds]) => {
  const waitForFrame = () => new Promise(requestAnimationFrame);
  const getStep = () => document.getElementById("step");
  const render = async () => {
    await document.fonts.ready;
    if (getStep()) {
      const playerUrl = document.querySelector('script[src$="player.js"]').src;
      const { measureRoom } = await import(new URL("screen.js", playerUrl));
      const { jump } = await import(new URL("steps.js", playerUrl));
      while (getStep() && getStep().dataset.room !== measureRoom()) await waitForFrame();
      if (stepUrl) await jump(stepUrl);
    }
    await waitForFrame();
  };
  const error = new Error(`Timed out after ${timeoutSeconds} s waiting for ${stepUrl ?? location.href} to render`);
  await Promise.race([render(), new Promise((_, reject) => setTimeout(reject, timeoutSeconds * 1000, error))]);
}
