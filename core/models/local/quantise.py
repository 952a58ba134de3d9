"""A script that writes a model's quantised weights: quantise.py FOLDER DESTINATION QUANTISATION."""

import sys

from mistralrs import Runner, Which

if __name__ == "__main__":
    folder, destination, quantisation = sys.argv[1:]
    model = Which.Plain(model_id=folder, write_uqff=f"{destination}/model.uqff")
    Runner(which=model, in_situ_quant=quantisation)  # type: ignore[arg-type]
