// One pass over the words of a plugin. It may replace a rule if it
// - assigns to a method that decides a battle, as in `Game_Action.prototype.applyCritical = ...`;
// - hands the method's class to other code, as minified and obfuscated plugins do, and names such a method;
// - changes battlers from a method that runs in battle, though that method only draws; or
// - rewrites the database's numbers.
// A doubt counts against the plugin, since a refusal can be waived and a wrong figure cannot be seen. So only comments
// that begin a line are skipped: telling others from strings and regular expressions would take a parser.
#include "rpg_maker/events/plugin_survey.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

// The engine's classes, by the part that they play.
enum {
    ACTION = 1,
    BATTLER = 2,
    SIDE = 4,
    MANAGER = 8,
    INTERPRETER = 16,
    VALUES = 32,
    MATH = 64,
    DISPLAY = 128,
    DATABASE = 256,
    IS_CLASS = 1024,
    CHANGES_BATTLERS = 2048,
    CHANGES_VALUES = 4096,
    DATABASE_FIELD = 8192,
    TAKES_COMMANDS = 16384,
    RULES = ACTION | BATTLER | SIDE | MANAGER | INTERPRETER | VALUES | MATH,
    RUNS_IN_BATTLE = ACTION | BATTLER | MANAGER | DISPLAY,
};

static const struct {
    int roles;
    const char *words;
} vocabulary[] = {
    {IS_CLASS | ACTION, "Game_Action Game_ActionResult"},
    {IS_CLASS | BATTLER, "Game_BattlerBase Game_Battler Game_Actor Game_Enemy"},
    {IS_CLASS | SIDE, "Game_Unit Game_Party Game_Troop"},
    {IS_CLASS | MANAGER, "BattleManager"},
    {IS_CLASS | INTERPRETER, "Game_Interpreter"},
    {IS_CLASS | VALUES, "Game_Variables Game_Switches"},
    {IS_CLASS | MATH, "Math"},
    {IS_CLASS | DISPLAY, "Scene_Battle Window_BattleLog Spriteset_Battle Sprite_Battler Sprite_Actor Sprite_Enemy"},
    {DATABASE, "$dataActors $dataClasses $dataSkills $dataItems $dataWeapons $dataArmors $dataEnemies $dataTroops "
               "$dataStates"},
    // not a message
    {DATABASE_FIELD, "params traits effects actions formula variance critical repeats successRate mpCost tpCost tpGain "
                     "hitType scope learnings equips members pages minTurns maxTurns restriction"},
    {ACTION,
     "apply applyCritical applyGlobal applyGuard applyItemEffect applyItemUserEffect applyVariance calcElementRate "
     "confusionTarget decideRandomTarget elementsMaxRate evalDamageFormula evaluate evaluateWithTarget executeDamage "
     "executeHpDamage executeMpDamage gainDrainedHp gainDrainedMp isAttack isCertainHit isDrain isForAll "
     "isForDeadFriend isForFriend isForOne isForOpponent isForRandom isForUser isHit isMagical isPhysical "
     "isStateRemoved isValid item itemCnt itemCri itemEffectAddAttackState itemEffectAddBuff itemEffectAddDebuff "
     "itemEffectAddNormalState itemEffectAddState itemEffectCommonEvent itemEffectGainTp itemEffectGrow "
     "itemEffectRecoverHp itemEffectRecoverMp itemEffectRemoveBuff itemEffectRemoveDebuff itemEffectRemoveState "
     "itemEffectSpecial itemEva itemHit itemMrf itemTargetCandidates lukEffectRate makeDamageValue makeTargets "
     "numRepeats numTargets prepare randomTargets repeatTargets setAttack setConfusion setEnemyAction setGuard "
     "setSkill speed targetsForAlive targetsForDead targetsForFriends targetsForOpponents testApply testLifeAndDeath"},
    {BATTLER, // not a message
     "actionPlusSet addBuff addDebuff addNewState addParam addState addedSkillTypes addedSkills allTraits "
     "applyTpbPenalty attackElements attackSkillId attackSpeed attackStates attackStatesRate attackTimesAdd canInput "
     "canMove canPaySkillCost canUse chargeTpByDamage clearBuffs clearStates clearTpbChargeTime confusionLevel "
     "consumeItem deathStateId debuffRate decreaseBuff die elementRate equips eraseBuff eraseState escape forceAction "
     "gainHp gainMp gainSilentTp gainTp guardSkillId increaseBuff initEquips initSkills initTp initTpbChargeTime "
     "isActionValid isAlive isAutoBattle isConfused isDead isDying isGuard isMaxBuffAffected isMaxDebuffAffected "
     "isOccasionOk isPreserveTp isSkillSealed isSkillTypeSealed isSkillWtypeOk isStateAddable isStateAffected "
     "isStateResist isStateRestrict isSubstitute makeActionList makeActionTimes makeActions makeAutoBattleActions "
     "makeConfusionActions makeSpeed makeTpbActions maxSlipDamage maxTp meetsCondition meetsHpCondition "
     "meetsItemConditions meetsMpCondition meetsPartyLevelCondition meetsSkillConditions meetsStateCondition "
     "meetsSwitchCondition meetsTurnCondition meetsUsableItemConditions onAllActionsEnd onBattleStart onDamage "
     "onRestrict onTurnEnd overwriteBuffTurns param paramBase paramBasePlus paramBuffRate paramMax paramMin paramPlus "
     "paramRate paySkillCost recoverAll refresh regenerateAll regenerateHp regenerateMp regenerateTp removeBuff "
     "removeBuffsAuto removeState removeStatesAuto removeStatesByDamage resetStateCounts restriction revive "
     "selectAction selectAllActions setHp setMp setTp setup skillMpCost skillTpCost skills sparam stateRate "
     "stateResistSet states tpbAcceleration tpbBaseSpeed tpbRelativeSpeed tpbRequiredCastTime tpbSpeed traitObjects "
     "traits traitsPi traitsSet traitsSum traitsWithId transform turnCount updateBuffTurns updateStateTurns updateTpb "
     "updateTpbCastTime updateTpbChargeTime useItem xparam mhp mmp atk def mat mdf agi luk hit eva cri cev mev mrf cnt "
     "hrg mrg trg tgr grd rec pha mcr tcr pdr mdr"},
    {SIDE, "aliveMembers allBattleMembers battleMembers consumeItem deadMembers highestLevel increaseTurn isAllDead "
           "makeActions maxBattleMembers meetsConditions members onBattleStart randomDeadTarget randomTarget setup "
           "setupBattleEvent setupStartingMembers smoothDeadTarget smoothTarget substituteBattler tgrSum tpbBaseSpeed "
           "tpbReferenceTime turnCount"},
    {MANAGER, "allBattleMembers applySubstitute checkBattleEnd checkSubstitute endAction endAllBattlersTurn "
              "endBattlerActions endTurn forceAction getNextSubject invokeAction invokeCounterAttack "
              "invokeMagicReflection invokeNormalAction isActiveTpb isTpb makeActionOrders processForcedAction "
              "processTurn selectNextCommand startAction startInput startTurn update updateAction updateEvent "
              "updateEventMain updatePhase updateTpb updateTpbBattler updateTurn updateTurnEnd"},
    {INTERPRETER, "changeHp command311 command312 command313 command314 command326 command331 command332 command333 "
                  "command334 command335 command336 command339 command340 command342 iterateBattler iterateEnemyIndex"},
    {VALUES, "value"},
    {MATH, "random randomInt"},
    {CHANGES_BATTLERS, "addBuff addDebuff addParam addState appear forceAction gainHp gainMp gainSilentTp gainTp "
                       "recoverAll removeBuff removeState setHp setMp setTp"},
    {CHANGES_VALUES, "_hp _mp _tp _states _enemies _actors abort addActor changeClass changeEquip changeEquipById "
                     "changeLevel endBattle eval forgetSkill Function gainItem learnSkill loseItem processAbort "
                     "processDefeat processVictory removeActor reserveCommonEvent setupChild setValue "
                     "$gameSwitches $gameVariables $gameTroop BattleManager"},
    {TAKES_COMMANDS, "pluginCommand command356"},
};

enum { SLOTS = 2048, RULE_KINDS = 7 };

typedef struct word {
    const char *start;
    size_t length;
    int roles;
} word;

typedef struct survey {
    word known[SLOTS];       // open addressing
    word handed[RULE_KINDS]; // a class of each kind that is handed to other code
    word named[RULE_KINDS];  // a method of each kind that is named and not just called
    word hooked, changer, database, field;
    const char *source;
    tb_arena *arena;
    tb_rpg_plugin_survey found;
} survey;

static bool is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '_' || byte == '$';
}

static word *slot_of(survey *state, word sought)
{
    size_t hash = 0;
    for (size_t i = 0; i < sought.length; i++)
        hash = hash * 33 + (unsigned char)sought.start[i];
    for (;; hash++) {
        word *slot = &state->known[hash % SLOTS];
        if (!slot->start || (slot->length == sought.length && memcmp(slot->start, sought.start, slot->length) == 0))
            return slot;
    }
}

static word word_at(survey *state, const char *at)
{
    word found = {at, 0, 0};
    while (is_letter(at[found.length]))
        found.length++;
    found.roles = slot_of(state, found)->roles;
    return found;
}

static void learn_vocabulary(survey *state)
{
    for (int i = 0; i < TB_COUNT(vocabulary); i++) {
        for (const char *at = vocabulary[i].words; *at; at += *at == ' ') {
            word added = word_at(state, at);
            added.roles |= vocabulary[i].roles;
            *slot_of(state, added) = added;
            at += added.length;
        }
    }
}

static const char *after_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static const char *after(word passed)
{
    return after_space(passed.start + passed.length);
}

static bool starts(const char *at, const char *text)
{
    return strncmp(at, text, strlen(text)) == 0;
}

static bool follows(const survey *state, const char *at, const char *text)
{
    while (at > state->source && at[-1] == ' ')
        at--;
    return (size_t)(at - state->source) >= strlen(text) && starts(at - strlen(text), text);
}

static bool is_assignment(const char *at)
{
    at += *at && strchr("+-*/", *at);
    return at[0] == '=' && at[1] != '=' && at[1] != '>';
}

static void convict(survey *state, word owner, word method)
{
    if (!state->found.rule)
        state->found.rule = tb_format(state->arena, "%.*s%s%.*s", (int)owner.length, owner.start,
                                      method.length ? "." : "", (int)method.length, method.start);
}

static void note_by_kind(word *kinds, word noted)
{
    for (int kind = 0; kind < RULE_KINDS; kind++)
        if (noted.roles & 1 << kind && !kinds[kind].start)
            kinds[kind] = noted;
}

static bool is_handed_over(const survey *state, word owner, const char *next)
{
    static const char *const harmless[] = {"create(", "==", "!=", "instanceof", "typeof", "new", "call(", "bind("};
    for (int i = 0; i < TB_COUNT(harmless); i++)
        if (follows(state, owner.start, harmless[i]))
            return false;
    bool is_passed = follows(state, owner.start, "(") || follows(state, owner.start, ",") ||
                     follows(state, owner.start, "=") || follows(state, owner.start, "[");
    return !(owner.roles & MATH) && (*next == '[' || is_passed);
}

static void meet_class(survey *state, word owner)
{
    const char *next = after(owner);
    if (is_assignment(next) && owner.roles & RULES)
        convict(state, owner, (word){.start = ""});
    if (starts(next, ".prototype"))
        next = after_space(next + strlen(".prototype"));
    if (*next != '.') {
        if (is_handed_over(state, owner, next))
            note_by_kind(state->handed, owner);
        return;
    }
    word method = word_at(state, after_space(next + 1));
    if (!is_assignment(after(method)))
        return;
    if (owner.roles & method.roles & RULES)
        convict(state, owner, method);
    if (owner.roles & RUNS_IN_BATTLE && !state->hooked.start)
        state->hooked = owner;
}

// As in `.params[2] *= 2`, `.formula = text` and `.traits.push(trait)`.
static bool is_field_changed(word field)
{
    const char *next = after(field);
    for (int i = 0; i < 2 && *next == '['; i++) {
        const char *end = next + 1;
        while (*end && *end != ']' && end - next < 80)
            end++;
        next = after_space(end + (*end == ']'));
    }
    return is_assignment(next) || starts(next, ".push(");
}

static void meet_word(survey *state, word met)
{
    bool is_member = follows(state, met.start, "."), is_called = is_member && *after(met) == '(';
    if (met.roles & IS_CLASS)
        meet_class(state, met);
    else if (!is_called && (!is_member || is_assignment(after(met))))
        note_by_kind(state->named, met);
    if (met.roles & CHANGES_BATTLERS && is_called && !state->changer.start)
        state->changer = met;
    if (met.roles & DATABASE && !state->database.start)
        state->database = met;
    if (met.roles & DATABASE_FIELD && is_member && !follows(state, met.start, "this.") && is_field_changed(met))
        state->field = met;
    state->found.changes_values |= (met.roles & (CHANGES_BATTLERS | CHANGES_VALUES)) != 0;
    state->found.takes_commands |= (met.roles & TAKES_COMMANDS) != 0;
}

static const char *after_leading_comments(const char *at)
{
    for (at = after_space(at); starts(at, "//") || starts(at, "/*"); at = after_space(at)) {
        const char *end = at[1] == '*' ? strstr(at + 2, "*/") : at + strcspn(at, "\r\n");
        at = !end ? at + strlen(at) : at[1] == '*' ? end + 2 : end;
    }
    return at;
}

static void weigh_evidence(survey *state)
{
    for (int kind = 0; kind < RULE_KINDS; kind++)
        if (state->handed[kind].start && state->named[kind].start)
            convict(state, state->handed[kind], state->named[kind]);
    if (state->hooked.start && state->changer.start)
        convict(state, state->hooked, state->changer);
    if (state->database.start && state->field.start)
        convict(state, state->database, state->field);
}

tb_rpg_plugin_survey tb_rpg_survey_plugin(tb_arena *arena, const char *source)
{
    survey state = {.source = source, .arena = arena};
    learn_vocabulary(&state);
    const char *at = after_leading_comments(source + (starts(source, "\xEF\xBB\xBF") ? 3 : 0));
    while (*at && !state.found.rule) {
        if (!is_letter(*at)) {
            at = *at == '\n' ? after_leading_comments(at) : at + 1;
            continue;
        }
        word met = word_at(&state, at);
        if (met.roles)
            meet_word(&state, met);
        at += met.length;
    }
    weigh_evidence(&state);
    state.found.changes_values |= state.found.rule != NULL;
    state.found.takes_commands |= state.found.rule != NULL;
    return state.found;
}
