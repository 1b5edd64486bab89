"""Every tool as a whole process, on a tiny input, a usual one, one ten times as long, and 1,000 tiny ones.

Usage: sizes.py [JOB...]
"""

from pathlib import Path

from harness import make_corpora, make_crnn, make_hifigan, process, run, shell, sing, write_events


def row(name: str, commands: list[str]) -> None:
    cells = []
    for command in commands:
        Path("timed").write_text(command)
        timed = "command time -f %M -o memory bash -o pipefail timed > /dev/null"
        seconds = process(timed, 1)
        seconds = min(seconds, process(timed, 2)) if seconds < 1.5 else seconds
        cells.append(f"{seconds:7.3f} s {int(Path('memory').read_text()) >> 10:4} MB")
    print(f"{name:36}", " ".join(cells), flush=True)


def inputs(usual: int = 240, count: int = 1000) -> list[str]:
    """Stems. The last is a pattern for many scores or WAVs."""
    if not Path("many").exists():
        shell(f"mkdir many; for i in {{000..999}}; do cp {sing(2)}.musicxml many/s$i.musicxml; done")
        shell("am-infer many/*.musicxml | vocode --out-dir many")
    return [sing(2), sing(usual), sing(10 * usual), "many/*" if count == 1000 else "many/s0*"]


def streams(model: str, stems: list[str]) -> list[str]:
    for i, stem in enumerate(stems):
        shell(f"wav2mel --for {model} {stem}.wav -o {i}.kbs")
    return [f"{i}.kbs" for i in range(len(stems))]


def untrained(options: str) -> str:
    make_corpora()
    shell(f"rm -rf run; joint-train --corpus voice --out run --epochs 1 --epoch-steps 1 --batch 1 {options}")
    return "run/last.safetensors"


def signal() -> None:
    print(f"{'':36} {'2 s':>17} {'4 min':>17} {'40 min':>17} {'1,000 x 2 s':>17}")
    stems = inputs()
    for options in ("--tracks mel", "--tracks f0", "--for detector", "--for crnn"):
        row(f"wav2mel {options}", [f"wav2mel {options} {stem}.wav" for stem in stems])
    shell("am-infer many/*.musicxml -o many.kbs")
    sung = [*stems[:3], "many"]
    for tool in ("ornament --random", "stream-info", "stream-conv --to tsv", "stream-conv --to jsonl"):
        row(tool, [f"{tool} {stem}.kbs" for stem in sung])
    row("stream-plot", [f"stream-plot {stem}.kbs -o out.png" for stem in stems[:3]])
    row("svs-eval", [f"svs-eval {path} {path}" for path in [f"{stem}.wav" for stem in stems[:3]] + ["many"]])
    for folder, stem, copies in (("tiny", stems[0], 1), ("usual", stems[1], 1), ("ten", stems[1], 10)):
        shell(f"mkdir {folder}")
        for kind in ("wav", "musicxml"):
            shell(f"for i in $(seq {copies}); do cp {stem}.{kind} {folder}/$i.{kind}; done")
    folders = ("tiny", "usual", "ten", "many")
    row("corpus-prep, aligning", [f"rm -rf corpus; corpus-prep {folder} --out corpus" for folder in folders])


def networks() -> None:
    stems = inputs()
    row("am-infer | vocode", [f"am-infer {stem}.musicxml | vocode --out-dir out" for stem in stems])
    row("am-infer", [f"am-infer {stem}.musicxml" for stem in stems])
    row("vocode", [f"vocode --out-dir out {stream}" for stream in streams("voice", stems)])
    make_crnn("crnn.safetensors")
    for model in ("detector", "crnn.safetensors"):
        row(f"crnn-detect, {model}", [f"crnn-detect --model {model} {stream}" for stream in streams(model, stems)])


def large_networks() -> None:
    print(f"{'':36} {'2 s':>17} {'24 s':>17} {'4 min':>17} {'100 x 2 s':>17}")
    stems = inputs(24, 100)
    for kind in ("bilstm", "transformer"):
        model = untrained(f"--acoustic {kind} --freeze vocoder --final 0")
        row(f"am-infer, {kind}", [f"am-infer --model {model} {stem}.musicxml" for stem in stems])
    for kind in ("v1", "v2", "v3", "nsf"):
        model = f"{kind}.safetensors"
        if kind in ("v1", "nsf"):
            make_hifigan(model, kind == "nsf")
        else:
            model = untrained(f"--vocoder hifigan-{kind} --discriminator none --freeze acoustic --final 0")
        row(
            f"vocode, HiFi-GAN {kind}", [f"vocode --model {model} --out-dir out {kbs}" for kbs in streams(model, stems)]
        )


def labels() -> None:
    print(f"{'':36} {'1,000 events':>17} {'100,000':>17} {'1,000,000':>17} {'1,000 files':>17}")
    for count in (1000, 100_000, 1_000_000):
        write_events(f"{count}.tsv", count)
    shell("stream-conv --to audacity --out-dir tracks 100000.tsv")
    paths = ["1000.tsv", "100000.tsv", "1000000.tsv", "tracks"]
    row("seg-eval", [f"seg-eval {path} {path}" for path in paths])
    for tool in ("tech-stats", "singer-folds"):
        row(tool, [f"{tool} {path}" for path in paths])


if __name__ == "__main__":
    run([signal, networks, large_networks, labels])
