// Enter submits a form through its first button. Here it must use the Check button of the question that has the focus.
addEventListener("keydown", (event) => {
  const button = event.target.matches("input") && event.target.closest(".answer")?.querySelector("button");
  if (event.key !== "Enter" || !button) return;
  event.preventDefault();
  button.click();
});
