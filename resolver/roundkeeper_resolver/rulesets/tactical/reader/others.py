"""The other clauses: weapons in hand, reactions, allies and the order of turns."""

from roundkeeper_resolver.rulesets.tactical.reader.clauses import ATTACKING, MOVING, Clause
from roundkeeper_resolver.rulesets.tactical.reader.meaning import LIGHT_DEEDS, Context, Said, reactions_spent
from roundkeeper_resolver.rulesets.tactical.reader.targets import AT, Aim, stranger
from roundkeeper_resolver.rulesets.tactical.steps import Action, Step


def place_in_order(clause: Clause, context: Context) -> Said | None:
    """«Хожу после Орка», «действую последней»."""
    if not clause.has("turn") and not (clause.says("иду", "пойду") and clause.says("после")):
        return None
    if any(token.verb and token.verb.has("3per") for token in clause.tokens) and not context.speaker.actor.npc:
        return None
    after, before = context.aim(clause, ("после", "за")), context.aim(clause, ("перед", "до"))
    if clause.says("раньше", "прежде"):
        before = context.aim(clause)
    action: Action
    if after or clause.says("последним", "последней") or (clause.says("конце", "всех") and not clause.says("раньше")):
        action = "go_after"
    elif before or (clause.says("первым", "первой") and not clause.has("give")):
        action = "go_before"
    else:
        return None
    aim = Aim() if clause.says("всех") else after or before
    return Said([Step(action, aim.targets[:1], fault=aim.fault)], {"move"})


def handoff(clause: Clause, context: Context) -> Said | None:
    """«Передаю ход Лине», «следующим ходит Орк», «после меня Мира»."""
    passes = clause.has("give") and (clause.has("turn") or clause.says("инициативу", "очередь", "слово", "эстафету"))
    passes = passes and not (clause.says("очередь") and clause.says("даю", "дает", "дают", "дать", "дам"))
    bare = not clause.strange_nouns and not clause.weapons and not clause.has("reaction", *ATTACKING)
    follows = clause.has("next") or (clause.says("после", "за") and clause.says("меня", "мной"))
    only_turn = all(token.cues & {"turn", "give", "light"} or token.key == "идет" for token in clause.verbs)
    plain_names = all(token.preposition in (None, "за") for token in clause.names)
    hands_over = clause.has("turn") or follows or clause.says("передаю", "передает")
    if not passes and not (bare and clause.names and only_turn and plain_names and hands_over):
        return None
    aim = context.aim(clause, (None, "за", "к", "на")) or Aim(fault=stranger(clause, context.speaker))
    if not aim:
        return Said([Step("pass")], everything=True)
    return Said([Step("handoff", aim.targets[:1], fault=aim.fault)], {"burst", "move"})


def unjam(clause: Clause, context: Context) -> Said | None:
    jammed = context.speaker.actor.jammed
    mends = clause.has("mend") or clause.says("перезаряжаю", "перезаряжает")
    names_it = clause.has("arm") or any(token.weapon == jammed for token in clause.weapons)
    if not (clause.has("unjam") or (jammed and mends and names_it)):
        return None
    if clause.has("swap", "throw", "shoot", "strike") or (clause.has("draw", "stow") and clause.weapons):
        return None
    if not any(token.verb and token.verb.has("past") for token in clause.tokens) or mends:
        return Said([Step("unjam")], {"unjam", "mend", "stow", "snatch", "draw"})
    return Said([], everything=True)  # «автомат заклинило» only tells why


def soften(clause: Clause, context: Context) -> Said | None:
    lessens = clause.has("lessen") and clause.says("урон", "урона", "удар", "удара", "повреждения")
    if not (clause.has("soften") or lessens):
        return None
    attackers = context.aim(clause, (None, "от")).targets
    step = Step("soften", attackers, amount=reactions_spent(clause))
    return Said([step], {"soften", "lessen", *ATTACKING, *LIGHT_DEEDS})


def coordinate(clause: Clause, context: Context) -> Said | None:
    to_an_ally = not clause.verbs and any(token.ally and token.preposition is None for token in clause.names)
    gives = (clause.has("give") or to_an_ally) and clause.says("реакцию", "реакция")
    gives = gives and not clause.has(*ATTACKING, "aim")
    if not (clause.has("coordinate") or gives):
        return None
    aim = context.aim(clause, (*AT, "с", "со", "для")) or Aim(fault=stranger(clause, context.speaker))
    return Said([Step("coordinate", aim.targets, fault=aim.fault)], {"coordinate", *ATTACKING})


def aim(clause: Clause, context: Context) -> Said | None:
    into_damage = clause.has("reaction") and any(
        token.key == "урон" and token.preposition in ("в", "на") for token in clause.tokens
    )
    if not (clause.has("aim") or into_damage) or clause.strange_verbs:
        return None
    return Said([Step("aim", context.aim(clause).targets, amount=reactions_spent(clause))], {"aim", *LIGHT_DEEDS})


def swap(clause: Clause, context: Context) -> Said | None:
    if clause.strange_verbs or clause.names or not (clause.weapons or clause.has("arm", "swap")):
        return None
    if clause.has("stow") and clause.weapons:  # it is for the GM, unless another weapon comes out
        return Said([Step("special", weapon=clause.weapons[0].weapon)], everything=True)
    if not clause.has("swap", "draw") or any(token.preposition in (None, "на") for token in clause.strange_nouns):
        return None
    if any(token.preposition in ("с", "со", "у") for token in clause.tokens) and not clause.has("swap"):
        return None  # «беру меч с земли»
    if not clause.weapons and not clause.has("arm") and not clause.says("свап"):
        return None
    wanted = [token for token in clause.weapons if token.preposition == "на"]
    wanted = wanted or [token for token in clause.weapons if token.preposition != "вместо"]
    explained = {"swap", "draw", "snatch", "seize", "move", "juggle", "unjam"}
    return Said([Step("swap", weapon=wanted[0].weapon if wanted else None)], explained)


def spell(clause: Clause, context: Context) -> Said | None:
    return Said([Step("spell", context.aim(clause).targets)], everything=True) if clause.has("spell") else None


def pass_turn(clause: Clause, context: Context) -> Said | None:
    if not clause.has("pass") or clause.names or clause.strange_nouns:
        return None
    # «Реакцию пропускаю» and «движение пропускаю» give up only a part of the turn.
    partly = clause.has("reaction", *MOVING)
    return Said([] if partly else [Step("pass")], {"pass", *MOVING})
