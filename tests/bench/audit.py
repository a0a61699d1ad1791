"""The audit: how often its intervals hold, the keys that a proof takes, and the time of `report`."""

import tempfile
from pathlib import Path

import numpy as np
from timing import BUILD, PROGRAM, run, timed

BENCH = BUILD / "tests" / "bench"
PAGE = 8, 3  # digits on a page at 80x24
SEEDS = 5


def coverage(data: Path, folder: Path) -> None:
    scenes = [(data / "scenes" / name / "images", data / "scenes" / name / "masks") for name in ("dubai", "nc_landsat")]
    for number, (source, truth) in enumerate([*scenes, (data / "aid", data / "aid")]):
        run(PROGRAM, "new", folder / f"{number}.fm", source)
        print(f"\nOf 1,000 audits of {truth.relative_to(data)}, those whose interval holds the truth")
        print(run(BENCH / "audit_coverage", folder / f"{number}.fm", truth), end="", flush=True)


def proof(data: Path, folder: Path) -> None:
    mnist = data / "mnist"
    images = np.fromfile(mnist / "images-idx3-ubyte", "u1", offset=16).reshape(-1, 28, 28)
    np.save(folder / "images.npy", images[:10000])
    np.save(folder / "labels.npy", np.fromfile(mnist / "labels-idx1-ubyte", "u1", offset=8)[:10000])
    for name, pool in ("usps", data / "usps"), ("mnist", folder):
        print(f"\nFrom nothing to a proven 99% on {name}")
        for seed in range(SEEDS):
            session = folder / f"{name}-{seed}.fm"
            run(PROGRAM, "new", session, pool / "images.npy", "--seed", seed)
            print(" ", run(BENCH / "proof_keys", session, pool / "labels.npy", *PAGE), end="", flush=True)


def speed(data: Path, folder: Path) -> None:
    session, truth = folder / "all.fm", data / "mnist" / "labels-idx1-ubyte"
    run(PROGRAM, "new", session, data / "mnist" / "images-idx3-ubyte")
    print("\nAll of mnist:", run(BENCH / "proof_keys", session, truth, *PAGE), end="")
    forms: list[list[str | Path]] = [["--json"], ["-o", folder / "report.html"], ["--truth", truth]]
    for options in forms:
        cost = timed(PROGRAM, "report", session, *options)
        print(f"  report {options[0]}: {cost.seconds:.2f} s, {cost.cpu_seconds:.2f} s of CPU", flush=True)


def report(data: Path) -> None:
    for part in coverage, proof, speed:
        with tempfile.TemporaryDirectory() as folder:
            part(data, Path(folder))
