"""The keys that every scenario has, whatever its ruleset: the top level, studies and targets."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapSerializer,
    WrapValidator,
    create_model,
    model_validator,
)

from fairfight.engine.base.errors import shown
from fairfight.engine.base.limits import MAX_ROUNDS, MAX_SEED, MAX_TRIALS
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.scenario.bounds import Amount, Bounds, Chance, Cliff, Rounds, WinRate
from fairfight.engine.scenario.flaw_limits import Flaws, is_flaw_limit
from fairfight.engine.scenario.house_rules.blocks import KeyModels, blocks_for
from fairfight.engine.scenario.house_rules.keys import Clauses
from fairfight.engine.scenario.reading.tree import Problem, place_of
from fairfight.engine.scenario.values import parse_values
from fairfight.engine.schema.fields import Model, Named, Switch, Text, Whole
from fairfight.engine.schema.names import From, NameAmong
from fairfight.engine.schema.words import bare_key, plain_key

if TYPE_CHECKING:
    from fairfight.engine.language.models import AddedStats

RESERVED = ("mutual", "undecided")
EVEN = Bounds(0.45, 0.55, share=True)


def _paths(written: object) -> object:
    """PATHs with their values, from a mapping, `PATH=VALUES`, a bare PATH or `{vary: ...}`."""
    if isinstance(written, Mapping) and [str(key).lower() for key in written] == ["vary"]:
        (written,) = written.values()
    if isinstance(written, str):
        written = [written]
    if isinstance(written, list) and all(isinstance(entry, str) for entry in written):
        pairs = (entry.partition("=") for entry in written)
        return {path.strip(): values.strip() or None for path, _, values in pairs}
    return written


def _readable(paths: dict[str, Any]) -> dict[str, Any]:
    for values in paths.values():
        if isinstance(values, str):
            _count_values(values)
    return paths


@lru_cache(maxsize=256)  # a sweep validates the scenario again at each of its points
def _count_values(text: str) -> int:
    return len(parse_values(text))


def _at_most(most: int) -> AfterValidator:
    def checked(paths: dict[str, Any]) -> dict[str, Any]:
        if len(paths) > most:
            raise ValueError(f"this varies {len(paths)} PATHs, and the most at once is {most}")
        return paths

    return AfterValidator(checked)


def _several(written: object) -> object:
    """A list of studies, from a list, a single study, yes (the default one) or no."""
    word = str(written).lower() if isinstance(written, bool | str) else None
    if word in ("true", "yes", "on"):
        return [{}]
    if word in ("false", "no", "off"):
        return []
    return _listed(written)


def _listed(written: object) -> object:
    return list(written) if isinstance(written, list | tuple) else [written]


def _as_typed(studies: list[Any], dump: SerializerFunctionWrapHandler) -> Any:
    return True if (dumped := dump(studies)) == [{}] else dumped or False


VariedPaths = Annotated[dict[Text, Any], BeforeValidator(_paths), AfterValidator(_readable)]
Files = Annotated[list[Text], BeforeValidator(_listed)]
SEVERAL, AS_TYPED = BeforeValidator(_several), WrapSerializer(_as_typed)


class FairStudy(Model):
    """A search for the value that makes the fight fair."""

    vary: Annotated[VariedPaths, _at_most(1)] = Field(
        default={}, description="The PATH to change, and the values to try (default: a head count)."
    )
    target: WinRate = Field(default=EVEN, description="The win rate to meet, such as 45-55%.")
    side: Text | None = Field(default=None, description="Whose win rate (default: the first side).")


class CompareStudy(Model):
    """Rule variants, other scenarios or a roster, set against this scenario."""

    variants: dict[Text, dict[Text, Any]] = Field(
        default={}, description="Each variant's name, with the PATHs it changes and their values."
    )
    scenarios: Files = Field(
        default=[],
        description="More scenario files: to try the variants on or, with none, to compare with.",
    )
    roster: Text | None = Field(
        default=None, description="A roster file whose units each fight every other."
    )

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if bool(self.variants or self.scenarios) == bool(self.roster):
            raise ValueError("compare needs either `variants` or `scenarios`, or else a `roster`")
        return self


class TuneStudy(Model):
    """A search for the smallest edit that meets the targets."""

    allow: VariedPaths = Field(
        validation_alias=AliasChoices("allow", "vary"),
        description="Each PATH that may change, with the values it may take.",
    )
    scenarios: Files = Field(
        default=[], description="More scenario files whose targets the same edit must meet."
    )


class Studies(Model):
    """The studies that a scenario's report runs."""

    sweep: Annotated[list[Annotated[VariedPaths, _at_most(2)]], SEVERAL, AS_TYPED] = Field(
        default=[{}],
        validation_alias=AliasChoices("sweep", "sweeps"),
        description="One or two PATHs with their values, or a list of such sweeps; yes sweeps "
        "the first side's head count.",
    )
    fair: Annotated[list[FairStudy], SEVERAL, AS_TYPED] = Field(
        default=[], description="What makes the fight fair: yes, or `vary`, `target` and `side`."
    )
    sensitivity: Switch = Field(default=False, description="Try every stat a step up and down.")
    compare: Annotated[list[CompareStudy], SEVERAL, AS_TYPED] = Field(
        default=[], description="Compare `variants`, other `scenarios` or a `roster`."
    )
    check: Switch = Field(default=True, description="Check the `targets`, if there are any.")
    tune: Annotated[list[TuneStudy], SEVERAL, AS_TYPED] = Field(
        default=[], description="Find the smallest edit, of those in `allow`, to meet the targets."
    )
    audit: Switch = Field(default=True, description="Look for what is wrong with the rule.")

    @model_validator(mode="before")
    @classmethod
    def _from_names(cls, written: Any) -> Any:
        """`[fair, sensitivity]` switches those studies on."""
        names = _listed(written)
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            return dict.fromkeys(names, True)
        return written


class Target(Model):
    """What the designer wants to be true of the fight."""

    name: Text = Field(default="", description="What to call this target.")
    side: Text | None = Field(
        default=None, description="Whose wins and losses are meant (default: the first side)."
    )
    wins: WinRate | None = Field(
        default=None,
        validation_alias=AliasChoices("wins", "win", "win_rate"),
        description="The side's win rate, such as 60-70% or at least 60%.",
    )
    rounds: Rounds | None = Field(
        default=None,
        validation_alias=AliasChoices("rounds", "length", "fight_length"),
        description="The fight's average length, such as 2..5.",
    )
    losses: Amount | None = Field(
        default=None,
        description="The side's average losses: a share (at most 30%) or a number (at most 4).",
    )
    undecided: Chance | None = Field(
        default=None, description="How often the fight is undecided, such as at most 1%."
    )
    largest_cliff: Cliff | None = Field(
        default=None,
        validation_alias=AliasChoices("largest_cliff", "cliff"),
        description="The biggest jump in win rate for one step of `vary`, such as at most 15%.",
    )
    flaws: Flaws | None = Field(
        default=None,
        description="What the audit must not find, such as: no cliff over 20 points.",
    )
    vary: Annotated[VariedPaths, _at_most(1)] = Field(
        default={},
        description="The PATH and values for `largest_cliff` (default: the side's head count).",
    )
    when: dict[Text, Any] = Field(
        default={},
        validation_alias=AliasChoices("when", "set"),
        description="PATHs and values that change the scenario for this target alone.",
    )

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, written: Any) -> Any:
        """A target on flaws may be just its words."""
        return (
            {"flaws": written} if isinstance(written, str) and is_flaw_limit(written) else written
        )

    @model_validator(mode="after")
    def _wants_something(self) -> Self:
        figures = self.wins, self.rounds, self.losses, self.undecided, self.largest_cliff
        if not (any(figures) or self.flaws):
            raise ValueError(
                "a target needs wins, rounds, losses, undecided, largest_cliff or flaws"
            )
        if self.vary and not self.largest_cliff:
            raise ValueError("`vary` goes with `largest_cliff`; to change the scenario use `when`")
        return self


def known_format(number: int) -> int:
    if number != 1:
        raise ValueError(
            f"This version of fairfight reads format 1, not format {shown(number).strip('`')}. "
            "Upgrade fairfight, or write `format: 1`."
        )
    return number


def one_or_more(targets: object) -> object:
    return [targets] if isinstance(targets, dict | str) else targets


class ScenarioKeys(Model):
    """A fairfight scenario: one battle between two sides."""

    format: Annotated[Whole, AfterValidator(known_format)] = Field(
        1, description="The version of the scenario format: 1."
    )
    name: Text = Field("", description="The title of reports; by default the file's name.")
    description: Text = Field("", description="A few words on what the scenario is for.")
    ruleset: Text = Field(
        description="The game: grouping, tides, squads, a bundled rulebook such as d20, a "
        "rulebook's file, the rulebook itself, or a plugin's name."
    )
    rules: Any = Field(None, description="The ruleset's options that differ from the defaults.")
    house_rules: Clauses = Field(
        {}, description="Clauses that run round the ruleset's rounds, such as morale, by name."
    )
    sides: Any = Field(description="Exactly two sides, by name.")
    trials: Annotated[Whole, Field(ge=1, le=MAX_TRIALS)] = Field(
        1_000_000, description="How many battles to sample."
    )
    seed: Annotated[Whole, Field(ge=0, le=MAX_SEED)] | None = Field(
        None, description="Fixes the dice, so that a run can be repeated."
    )
    max_rounds: Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)] = Field(
        100, description="A battle still going after this many rounds is undecided."
    )
    hold: Annotated[Text, NameAmong(From.TOP, ("sides",))] | None = Field(
        None, description="A side that suggestions and default sweeps leave as it is."
    )
    studies: Studies = Field(Studies(), description="The studies that the report runs.")
    targets: Annotated[list[Target], BeforeValidator(one_or_more)] = Field(
        [], description="What the battle should come to, for `check` and `tune`."
    )


def share_rules(written: Any, validate: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    """The validated rules. The sides' validators are shown them, or as many as are sound."""
    context = {} if info.context is None else info.context
    try:
        context["rules"] = validate(written)
    except ValidationError as error:
        faulty = {bare_key(str(key)) for detail in error.errors() for key in detail["loc"][:1]}
        with suppress(ValidationError):
            keys = written.items() if isinstance(written, dict) else ()
            context["rules"] = validate({k: v for k, v in keys if bare_key(k) not in faulty})
        raise
    return context["rules"]


def keys_for(ruleset: type[Ruleset], added: "AddedStats | None" = None) -> type[ScenarioKeys]:
    """The model of a whole scenario for one ruleset, with the stats that its house rules add."""
    return _keys_with(blocks_for(ruleset, added))


@lru_cache(maxsize=128)
def _keys_with(blocks: KeyModels) -> type[ScenarioKeys]:
    named: Any = Named
    rules: Any = Annotated[blocks.rules, WrapValidator(share_rules)]
    about = {name: field.description for name, field in ScenarioKeys.model_fields.items()}
    return create_model(
        "Scenario",
        __base__=ScenarioKeys,
        __doc__=ScenarioKeys.__doc__,
        rules=(rules, Field({}, validate_default=True, description=about["rules"])),
        sides=(named[blocks.side], Field(description=about["sides"])),
    )


def side_problems(tree: dict[str, Any]) -> list[Problem]:
    """What is wrong with the number of sides or their names, whatever is wrong inside them."""
    sides = tree.get("sides")
    if not isinstance(sides, dict):
        return []
    problems = [
        Problem(
            place_of(sides, name),
            f"sides: {shown(name)} is reserved as the name of an outcome. Rename this side.",
        )
        for name in sides
        if plain_key(name) in RESERVED
    ]
    if len(sides) != 2:
        listed = f" ({', '.join(map(shown, list(sides)[:5]))})" if sides else ""
        message = f"sides: A battle has exactly two sides, and this has {len(sides)}{listed}."
        problems.append(Problem(place_of(tree, "sides"), f"{message} Check the indentation."))
    return problems
