"""The whole fault study, step by step."""

from functools import partial

from engine.faults.custom.model import CustomFaultModel, TrackRecord
from engine.faults.study import blocks, bundled, planning, probes, scores, severity, splits
from engine.faults.study.classifiers import Lesson, fit_predictor
from engine.faults.study.contest import Arena, hold_contest
from engine.faults.study.packing import model_file, reach_of
from engine.faults.study.sample import sample_of
from engine.faults.study.verdict import compare
from engine.learning.own_records import OwnRecords
from engine.learning.study import Choices, Trained
from engine.progress import Progress, within
from engine.results.blocks import Section


def run(records: OwnRecords, choices: Choices, progress: Progress) -> Trained:
    progress(0.01, "Checking the records")
    whole = sample_of(records, choices)
    effort = planning.Effort.of(whole)
    sample, wide = effort.sample, planning.WIDE in choices.extras
    split = splits.Split.of(sample, choices.of(splits.split_pick(sample)))
    splits.require_repeats(sample, split.noun)
    arena, kinds = Arena.of(sample, split, effort.most_rows), planning.kinds_asked(choices)
    contest = hold_contest(arena, kinds, within(progress, 0.05, 0.65), wide=wide)
    named, best = contest.saved.named, contest.saved.best

    tick = partial(progress, 0.65, "Trying the bundled model and simple guesses")
    by_bundled = bundled.why_not(whole) or bundled.named_by_bundled(sample, whole, tick)
    comparison = compare(sample, split, contest, by_bundled, probes.by_weather(sample, arena, tick))

    tick = partial(progress, 0.72, "Fitting the best model to all the days")
    lesson = Lesson(whole.features[1], whole.codes, whole.days).at_most(effort.final_rows)
    fault = fit_predictor(best.name, best.setting, lesson, tick)
    grading = severity.grading(sample, split, named, effort.most_rows, tick)
    graded = grading.accuracy_pct / 100 if grading and grading.is_sound else None
    record = TrackRecord(scores.tallies(sample, named), split.noun, comparison.weakness, graded)
    grader = severity.fit_severity(whole, effort.final_rows, tick) if graded else None
    model = CustomFaultModel(whole.classes, reach_of(whole, fault), record, fault, grader)

    tick = partial(progress, 0.8, "Weighing the channels and features")
    importance = probes.channel_importance(sample, contest, tick)
    by_count = probes.by_feature_count(contest, tick)
    tick = partial(progress, 0.92, "Adding noise")
    ways = (False, True) if planning.NOISY_TRAINING in choices.extras else (False,)
    noise = {way: probes.by_noise(sample, contest, tick, in_training=way) for way in ways}
    sections = [
        Section("Faults", blocks.fault_blocks(sample, named, record, grading)),
        Section("Classifiers", blocks.classifier_blocks(sample, contest, wide=wide)),
        Section("Confusion", blocks.confusion_blocks(sample, contest)),
        Section("Importance", blocks.importance_blocks(sample, fault, importance, by_count)),
        Section("Noise", blocks.noise_blocks(noise)),
    ]
    notes = planning.notes_on(whole, effort, split.noun)
    return Trained(
        comparison, model_file(whole, model, best.name, len(lesson.codes)), sections, notes
    )
