"""Reshaping a neural network on its diagram."""

from playwright.sync_api import expect

from tests.browser.driving import settled


def test_buttons_on_the_diagram_add_neurons_layers_and_inputs(open_page):
    page = open_page("/explore/neural-network?dataset=circles&hidden=[2]&max_epochs=3&step=last")
    settled(page)
    for button, neuron in (("a neuron to layer 1", "1-2"), ("a hidden layer", "3-0"), ("the squares", "0-3")):
        added = page.locator(f'#stage [data-key="neuron-{neuron}"]')
        expect(added).to_have_count(0)
        page.get_by_role("button", name=f"Add {button}").click()
        expect(added).to_have_count(1)
