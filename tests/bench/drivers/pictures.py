"""The picture that is kept of each program's work. Pillow is imported late: it may just have been installed,
and a process's peak memory starts from its parent's."""
from pathlib import Path

CELL = (320, 240)
CAPTION_PX = 16


def convert(source: Path, png: Path) -> None:
    from PIL import Image
    Image.open(source).convert("RGB").save(png)


def sheet(rows: list[list[Path]], png: Path) -> None:
    """All of them side by side, each under its file's name."""
    from PIL import Image, ImageDraw
    width, height = CELL[0], CELL[1] + CAPTION_PX
    page = Image.new("RGB", (width * max(map(len, rows), default=1), height * max(len(rows), 1)), "white")
    for y, row in enumerate(rows):
        for x, path in enumerate(row):
            picture = Image.open(path).convert("RGB")
            picture.thumbnail((CELL[0] - 4, CELL[1]))
            page.paste(picture, (x * width, y * height + CAPTION_PX))
            ImageDraw.Draw(page).text((x * width + 2, y * height + 3), path.stem, fill="black")
    page.save(png)
