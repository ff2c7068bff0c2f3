"""Prints the manual's links that lead nowhere, and its pages that the README leaves out."""
import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for link in re.findall(r"\]\(([^):\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


def faults(root):
    readme, pages = root / "README.md", sorted(root.glob("docs/*.md"))
    for page in [readme, *pages]:
        for link, target, anchor in links(page):
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.name}: {link} leads nowhere"
    listed = {target for _, target, _ in links(readme)}
    yield from (f"README.md lacks {page.name}" for page in pages if page not in listed)


sys.exit("\n".join(faults(Path(sys.argv[1]).resolve())) or 0)
