"""`kiln tonemap` beside pfstmo and OpenCV: whole processes, from one HDR file to an 8-bit PNG.

Needs Debian's pfstools, pfstmo and python3-opencv. No bloom, since only Kiln has it. OpenCV's `reinhard` is
Reinhard and Devlin's operator of 2005, the nearest that it has to the one of 2002.
"""
import argparse
import sys
from functools import partial
from pathlib import Path

import processes
from drivers import report
from processes import Command, Cost

PFSTMO = {"drago": "pfstmo_drago03", "reinhard": "pfstmo_reinhard02"}
PFSIN = {".hdr": "pfsinrgbe", ".exr": "pfsinexr", ".pfm": "pfsinpfm"}
PIPELINE = '"$1" "$2" | "$3" | pfsgamma --gamma 2.2 | pfsoutimgmagick --bit-depth 8 "$4"'
OPENCV = """
import os, sys
os.environ.update(OPENCV_IO_ENABLE_OPENEXR="1", OPENCV_LOG_LEVEL="ERROR")
import cv2
operator, source, result = sys.argv[1:]
mapper = getattr(cv2, "createTonemap" + operator.title())(2.2)
mapped = mapper.process(cv2.imread(source, cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR))
sys.exit(not cv2.imwrite(result, cv2.convertScaleAbs(mapped, alpha=255)))
"""


def compare(args: argparse.Namespace, operator: str, images: Path) -> dict[str, Cost]:
    tonemap = ["tonemap", args.image, "-o", images / f"kiln-{operator}.png",
               "--set", f"tone.operator={operator}", "--set", "bloom.strength=0"]
    rivals: dict[str, Command] = {
        "pfstmo": ["bash", "-o", "pipefail", "-c", PIPELINE, "pfstmo", PFSIN[args.image.suffix.lower()],
                   args.image, PFSTMO[operator], images / f"pfstmo-{operator}.png"],
        "OpenCV": [sys.executable, "-c", OPENCV, operator, args.image, images / f"opencv-{operator}.png"],
    }
    measures = {"Kiln": partial(processes.kiln_whole, args.build, tonemap),
                **{name: partial(processes.run, command) for name, command in rivals.items()}}
    return {name: processes.typical(measure, args.runs) for name, measure in measures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, metavar="IMAGE", help=", ".join(PFSIN))
    parser.add_argument("--images", type=Path, help="keep every program's pictures in this folder")
    processes.add_flags(parser)
    args = parser.parse_args()
    if args.image.suffix.lower() not in PFSIN:
        parser.error(f"{args.image}: use one of {', '.join(PFSIN)}")
    with processes.picture_folder(args.images) as images:
        print(report.table({operator: compare(args, operator, images) for operator in PFSTMO}), end="")


if __name__ == "__main__":
    main()
