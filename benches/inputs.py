"""Made-up logs, so that the benchmarks need nothing but a kops clone."""

import itertools
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

THREE_HOPS = (
    "Error: error running tasks: deadline exceeded executing task IAMRole/nodes.example.com. "
    "Example error: error creating IAMRole: operation error IAM: CreateRole, https response error "
    "StatusCode: 403, api error AccessDenied: User: arn:aws:iam::111122223333:user/op is not "
    "authorized to perform: iam:CreateRole"
)
KLOG_CLOCK = re.compile(r"(?m)^([IWEF]\d{4}) \d\d:\d\d")


def repeated(piece: Callable[[int], str], size: int) -> Iterator[bytes]:
    for turn in itertools.count():
        if size <= 0:
            return
        text = piece(turn).encode()
        yield text
        size -= len(text)


def kops_run() -> str:
    """A failed `kops update cluster -v=4`: tasks, their dumps, and one that is retried."""
    lines = []
    for number in range(600):
        header = f"0102 03:{number // 60:02}:{number % 60:02}.000006    4102"
        task = f'"Subnet/zone-{number}.example.com"'
        fields = ",".join(f'"Field{field}":"value-{field}.example.com"' for field in range(4))
        lines.append(f"I{header} executor.go:214] Executing task {task}: *Subnet {{{fields}}}")
        if number % 40 == 0:
            lines += [f"I{header} vpc.go:99] found matching VPC {{"]
            lines += [f'  "Key{key}": "value",' for key in range(40)] + ["}"]
        if number % 35 == 0:
            retry = f'error running task "IAMRole/nodes.example.com" (9m{number % 60}s remaining'
            reason = THREE_HOPS.partition("Example error: ")[2]
            lines.append(f"W{header} executor.go:141] {retry} to succeed): {reason}")
    return "\n".join([*lines, THREE_HOPS, ""])


def daemon_logs() -> dict[str, str]:
    """By file name: mostly routine lines, with an error in every ten."""
    chance = random.Random(1)
    logs = {}
    for program in ("kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler"):
        lines = []
        for number in range(500):
            header = f"0102 03:00:{number * 60 // 500:02}.000006    4102"
            pod = f'pod="shop/web-{chance.randrange(40)}"'
            if number % 10:
                lines.append(
                    f'I{header} worker.go:{number % 50}] "Finished syncing" {pod} took="2ms"'
                )
            else:
                error = 'Get \\"https://127.0.0.1/api/v1/pods\\": dial tcp 127.0.0.1:443: refused'
                lines.append(f'E{header} reflector.go:205] "Failed to watch" err="{error}" {pod}')
        logs[f"{program}.log"] = "\n".join([*lines, ""])
    return logs


def logs_in(folder: Path) -> dict[str, str]:
    """Files of one name become one log."""
    logs: dict[str, str] = {}
    for file in sorted(folder.rglob("*.log")):
        logs[file.name] = logs.get(file.name, "") + file.read_text(errors="replace")
    return logs


def write_dump(folder: Path, logs: dict[str, str], nodes: int, bytes_a_node: int) -> None:
    """Each node has every log, repeated with later times until the node has its size."""
    turns = max(1, bytes_a_node // sum(map(len, logs.values())))
    for name, text in logs.items():
        later = (rf"\1 {turn // 60 % 24:02}:{turn % 60:02}" for turn in range(turns))
        whole = "".join(KLOG_CLOCK.sub(clock, text) for clock in later)
        for node in range(nodes):
            file = folder / f"i-0{node:016x}" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(whole.replace("172.20.", f"172.{node % 250}."))
