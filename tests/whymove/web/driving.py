"""Using the page in a browser, as a person does."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def square(page, number):
    return page.locator(f'#board [data-square="{number}"]')


def middle(page, number):
    box = square(page, number).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, *squares):
    for number in squares:
        page.mouse.click(*middle(page, number))


def drag(page, origin, target):
    page.mouse.move(*middle(page, origin))
    page.mouse.down()
    page.mouse.move(*middle(page, target), steps=3)
    page.mouse.up()


def occupied(page):
    return set(page.eval_on_selector_all("#board .piece", "pieces => pieces.map(piece => +piece.dataset.on)"))


def expect_moves(page, *moves):
    expect(page.locator("#moves [data-ply]")).to_have_text([re.compile(f"{move}[?!]*$") for move in moves])


def expect_stage(page, stage="done"):
    """An answer is `thinking`, `testing` or `done`."""
    expect(page.locator("#questions")).to_have_attribute("data-stage", stage)


def load(page, text):
    page.click("#show-paste")
    page.fill("#pasted", text)
    page.get_by_role("button", name="Load").click()


def copied(page):
    page.evaluate("document.getElementById('this-pdn').value = ''")
    page.click("#show-paste")
    expect(page.locator("#this-pdn")).not_to_have_value("")
    text = page.input_value("#this-pdn")
    page.keyboard.press("Escape")
    return text
