"""One real run, read in headless Chromium."""

import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from projects import Project
from shapes import L, T, polygon

pytestmark = pytest.mark.xdist_group("report")

NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "$a_b$", "坦克"]
CONFIG = """
experiments:
  shapes:
    title: <i>Shapes</i> 形状
    data: {use: images, path: shapes}
    features: [hu, {use: zernike, sweep: {order: [4, 6, 8]}}]
    methods:
      - minimum_distance
      - {use: nearest_neighbour, name: $k_1$ & co}
      - {use: svm, sweep: {C: [1, 10]}}
    noise: {gaussian: [0, 0.3]}
    split: {folds: 2}
  plane:
    data: {use: table, path: train.csv}
    methods:
      - minimum_distance
      - {use: svm, kernel: linear, tune: {C: [100, 1000]}}
      - perceptron
      - {use: sklearn.svm.SVC, name: broken, kernel: precomputed}
    split: {test: {use: table, path: test.csv}}
    decision: {reject_cost: 0.01}
  e13b:
    data: {use: e13b, as: waveforms, per_class: 4}
    features: [raw]
    methods: [minimum_distance]
    noise: {gaussian: [0, 2]}
    split: {folds: 2}
"""
# In each figure, the pairs of upright texts that overlap, and the texts that are cut off.
COLLISIONS = """async () => {
  const found = [];
  for (const image of document.querySelectorAll(".chart img")) {
    const holder = document.body.appendChild(document.createElement("div"));
    const bytes = Uint8Array.from(atob(image.src.split(",")[1]), (sign) => sign.charCodeAt(0));
    holder.innerHTML = new TextDecoder().decode(bytes);
    const frame = holder.querySelector("svg").getBoundingClientRect();
    const texts = [...holder.querySelectorAll("text")].map((t) => [t, t.getBoundingClientRect()]);
    const upright = texts.filter(([text]) => Math.abs(text.getCTM().b) < 1e-6);
    for (const [text, a] of texts)
      if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.bottom > frame.bottom + 2)
        found.push([image.alt, text.textContent]);
    upright.forEach(([one, a], at) => upright.slice(0, at).forEach(([other, b]) => {
      if (a.left < b.right && b.left < a.right && a.top < b.bottom - 3 && b.top < a.bottom - 3)
        found.push([image.alt, one.textContent, other.textContent]);
    }));
    holder.remove();
  }
  return found;
}"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("report"))
    # Two classes share each shape, so some samples must be mistaken.
    for number, (name, corners) in enumerate(zip(NAMES, (L, L, T, T))):
        (folder := project.folder / "shapes" / name).mkdir(parents=True)
        for turn in range(4):
            image = Image.fromarray(polygon(corners, 23 * (4 * number + turn) + 5))
            image.save(folder / f"$x$ <u>图{turn}.png")
    project.write("shapes/notes.txt", "not an image")
    heights = (0, 10, 20, 30, 40, 50)
    rows = [f"{x},{y},{label}" for x, label in ((1, "low"), (5, "坦克")) for y in heights]
    project.write("train.csv", "\n".join(["宽 $w$,height,label", *rows]))
    project.write("test.csv", "宽 $w$,height,label\n0,5,low\n6,5,坦克\n")
    project.run(CONFIG, fails=True)
    return project


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, study):
    """Every test also shows that the page logs no error and asks for no other file."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True), []
    address = (study.results / "report.html").as_uri()
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url == address or faults.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def block(page, section, title):
    heading = page.get_by_role("heading", name=title, exact=True)
    return page.locator(f"#{section} article").filter(has=heading)


def column(table, number):
    return table.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()


def test_the_first_screen_has_each_verdict_then_failures_and_data_warnings(page):
    entries = page.locator("#overview li")

    expect(entries).to_contain_text(["is the best of 16", "broken on raw failed: ", "95% interval"])
    expect(entries.first).to_contain_text("notes.txt")
    expect(entries.last).to_be_in_viewport(ratio=1)


def test_the_contents_lead_to_sections_and_their_blocks(page):
    page.locator("nav").get_by_text("plane").click()
    expect(page.locator("#e2 h2")).to_be_in_viewport()

    page.locator("nav .here").get_by_text("Decision regions").click()
    expect(block(page, "e2", "Decision regions")).to_be_in_viewport(ratio=1)

    page.locator("nav").get_by_text("How it was made").click()
    expect(page.locator("nav .here")).to_have_text("How it was made")


def test_a_column_sorts_by_value_both_ways(page):
    table = block(page, "e1", "Scores")

    def accuracies():
        return [float(text.split()[0]) for text in column(table, 3)]

    table.get_by_role("button", name="clean").click()
    assert accuracies() == sorted(accuracies(), reverse=True) != sorted(accuracies())
    table.get_by_role("button", name="clean").click()
    assert accuracies() == sorted(accuracies())
    table.get_by_role("button", name="features").click()
    assert column(table, 1) == sorted(column(table, 1))


def test_a_filter_keeps_the_rows_that_hold_every_word(page):
    table = block(page, "e1", "Scores")

    table.get_by_role("searchbox").fill("HU C=10")
    assert set(column(table, 1)) == {"hu"}
    assert {text.removeprefix("selected: ") for text in column(table, 2)} == {"svm(C=10)"}
    table.get_by_role("searchbox").fill("")
    assert len(column(table, 1)) == 17


@pytest.mark.parametrize("width", [1280, 400])
def test_nothing_overflows(page, width):
    page.set_viewport_size({"width": width, "height": 800})

    assert page.evaluate("document.documentElement.scrollWidth") == width
    spilling = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
    assert page.locator("section, article, figure").evaluate_all(spilling) == []


def test_every_picture_loads_and_no_label_is_cut_off_or_overlaps(page):
    assert page.locator("img").evaluate_all("all => all.every(image => image.naturalWidth > 0)")
    assert page.locator(".chart").count() > 10
    assert page.evaluate(COLLISIONS) == []


def test_names_appear_as_typed_in_the_page_the_figures_and_the_latex(page, study):
    figures = study.results / "shapes" / "figures"

    expect(page.locator("#e1 h2")).to_contain_text("<i>Shapes</i> 形状")
    assert set(NAMES) <= set(page.locator("#e1 figcaption").all_inner_texts())
    expect(block(page, "e1", "Mistakes")).to_contain_text("$x$ <u>图")
    assert r"\$k\_1\$ \& co" in (figures / "scores.tex").read_text(encoding="utf-8")
    viewer = page.context.browser.new_page(offline=True)
    for name, typed in (("confusion", NAMES), ("noise", ["$k_1$ & co"])):
        viewer.goto((figures / f"{name}.svg").as_uri())
        assert set(typed) <= set(viewer.locator("text").all_text_contents())


def test_a_figure_can_be_saved_from_the_page(page, study):
    with page.expect_download() as saving:
        block(page, "e1", "Confusion").get_by_role("link", name="SVG").click()

    published = study.results / "shapes" / "figures" / saving.value.suggested_filename
    assert saving.value.path().read_bytes() == published.read_bytes()


def test_a_failed_method_gives_its_reason_and_the_others_are_drawn(page, study):
    reason = study.scores("plane").set_index("method").status["broken"]
    regions = (study.results / "plane" / "figures" / "regions.svg").read_text(encoding="utf-8")

    expect(block(page, "e2", "Scores").locator("tr").last).to_contain_text(reason)
    expect(block(page, "e2", "Scores")).to_contain_text("C=100")
    for text in ("minimum_distance", "svm", "perceptron", "support vector", "(reject)", "宽 $w$"):
        assert f">{text}<" in regions


def test_weights_are_in_the_units_of_the_data(page):
    row = block(page, "e2", "Weights").locator("tr", has_text="svm")

    numbers = row.locator(".number").evaluate_all("all => all.map(e => Number(e.dataset.value))")

    # The widest margin between widths 1 and 5, whatever scaling the method used.
    np.testing.assert_allclose(numbers, [0.5, 0, -1.5], atol=0.01)
    expect(row).to_contain_text("坦克")


def test_how_it_was_made_names_the_data_by_digest_and_relative_path(page, study):
    made = page.locator("#made")

    expect(made).to_contain_text(np.__version__)
    for path, digest in list(study.plan(CONFIG).experiments.values())[1].paths.items():
        assert digest in made.inner_text() and path not in study.report()
    expect(made.locator("pre")).to_contain_text("path: train.csv")


def test_changing_one_experiment_redraws_only_its_figures(project):
    config = """
        experiments:
          first: {data: midges, methods: [minimum_distance], split: {folds: 3}}
          second: {data: midges, methods: [minimum_distance], split: {folds: 2}}
        """
    project.run(config)

    log = project.run(config.replace("folds: 2", "folds: 4"))

    assert "second: drawing" in log and "first: drawing" not in log
    assert (project.results / "first" / "figures" / "regions.svg").exists()
