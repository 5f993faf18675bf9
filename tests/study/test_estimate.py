"""A dry run's bound, against what a server with a real tokenizer then bills."""

from tokenizers import Tokenizer

from structlift.api import estimate_study, run_study
from structlift.study.runner import Options
from structlift.study.settings import load_study
from support.llama_server import REPOSITORY
from support.scripted_server import Completion, ScriptedServer
from support.studies import at, gauge_study, reader


def test_the_bound_holds_with_a_judge_and_after_the_model_has_changed(tmp_path):
    tokenizer, wording = Tokenizer.from_pretrained(REPOSITORY), "Either {} or 7, or perhaps 8"

    def script(prompt):
        text = "correct" if "Either" in prompt else wording.format(reader(prompt))
        return Completion(text, prompt_tokens=len(tokenizer.encode(prompt).ids) + 30)

    with ScriptedServer(script) as server:
        settings = at(server, prompt_price=1, completion_price=4, max_tokens=20)
        questions = gauge_study(tmp_path, answerer=settings).with_name("questions.jsonl")
        questions.write_text(questions.read_text().replace('"answer": "', '"answer": "the gauge stood at level '))
        study = load_study(tmp_path / "study.yaml")

        def run(name):
            expected, before = estimate_study(study, tmp_path / name, None, Options()), len(server.prompts)
            usage = run_study(study, tmp_path / name, None, Options(), False).usage
            judged = sum("Either" in prompt for prompt in server.prompts[before:])
            return expected, study.answerer.cost(usage.prompt_tokens, usage.completion_tokens), judged

        expected, billed, judged = run("first")
        assert 0 < judged <= expected.most_judge_requests and expected.likely_cost < billed <= expected.cost
        wording = "Either {} or 9, or perhaps 10"
        expected, billed, judged = run("second")
        assert (expected.requests, expected.most_judge_requests) == (0, 0)
        assert judged and billed <= expected.cost_if_model_changed and expected.cost < expected.cost_if_model_changed
