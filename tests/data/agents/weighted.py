import json
import pathlib
import random


class W:
    def __init__(self):
        self.fear = json.loads((pathlib.Path(__file__).parent / "weights.json").read_text())["fear"]

    def decide(self, position, seed):
        def value(m):
            risk = max((len(r.captured) for r in position.play(m).legal_moves()), default=0)
            return len(m.captured) - self.fear * risk

        v = {m: value(m) for m in position.legal_moves()}
        return random.choice([m for m in v if v[m] == max(v.values())]), v
