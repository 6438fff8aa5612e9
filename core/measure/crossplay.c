// Two trainings never give quite the same player, and no number of trials averages that away. So each player also plays
// the other's fight (cross-play). A visitor who wins about as often as the player at home, or more, could as well have
// been learnt for both fights, and the change that it sees between them is as good an answer as the one reported. The
// change's interval is widened to hold that one too. If the fights do not really differ, the better player is such a
// visitor and sees no change, so the interval holds 0 however far apart the players are.
//
// Where each is clearly better at home, the players have really adapted, and a rate is allowed the usual difference
// between two trainings.
#include "measure/crossplay.h"

#include <math.h>
#include <string.h>

#include "measure/paired.h"

static const double usual_training_noise = 0.01;

// The probes are left with that player.
static bool play_both_with(tb_probe pair[2], const tb_learnt *player, tb_settings settings, tb_workplace at,
                           tb_outcome outcomes[2])
{
    settings.coaching.start = player;
    settings.coaching.held = TB_ALL_HELD;
    return tb_measure_paired(pair, 2, &settings, at, outcomes);
}

static const tb_learnt *player_of(const tb_probe *probe, int position, const tb_settings *settings, tb_workplace at)
{
    return tb_must_learn(probe, position, settings) ? tb_learn_fight(probe, settings, at) : settings->coaching.start;
}

static bool find_doubt(tb_probe pair[2], const tb_learnt *const players[2], const tb_settings *settings,
                       tb_workplace at, const tb_outcome *before, tb_outcome *after)
{
    const tb_model *model = pair[1].model;
    tb_measure_kind kind = model->measures[tb_find_metric(model, settings->metric, "", at.error)].kind;
    tb_interval own = tb_change_interval(kind, after), doubt = {NAN, NAN};
    const tb_outcome *at_home[2] = {before, after};
    for (int visitor = 0; visitor < 2; visitor++) {
        tb_outcome seen[2];
        if (!play_both_with(pair, players[visitor], *settings, at, seen))
            return false;
        if (seen[!visitor].figures->mean < at_home[!visitor]->figures->mean - usual_training_noise)
            continue;
        tb_interval change = tb_change_interval(kind, &seen[1]);
        doubt = (tb_interval){fmin(doubt.low, change.low), fmax(doubt.high, change.high)};
    }
    if (isnan(doubt.low)) {
        double noise = usual_training_noise * (kind == TB_MEASURE_MEAN ? fabs(before->metric.mean) : 1);
        double most = kind == TB_MEASURE_MEAN ? INFINITY : 1;
        doubt = (tb_interval){fmax(-most, own.low - noise), fmin(most, own.high + noise)};
    }
    after->has_doubt = true;
    after->doubt = doubt;
    return true;
}

static bool cross_pair(tb_probe *probes, int position, const tb_settings *settings, tb_workplace at,
                       tb_outcome *outcomes)
{
    const tb_learnt *players[2] = {player_of(probes, 0, settings, at)};
    players[1] = players[0] ? player_of(&probes[position], position, settings, at) : NULL;
    if (!players[1])
        return false;
    tb_probe pair[2] = {probes[0], probes[position]};
    bool played = find_doubt(pair, players, settings, at, outcomes, &outcomes[position]);
    for (int i = 0; i < 2; i++) {
        tb_probe *probe = &probes[i ? position : 0];
        tb_seat(&pair[i], players[i]);
        pair[i].seated = probe->seated;
        *probe = pair[i];
    }
    return played;
}

bool tb_cross_play(tb_probe *probes, int count, const tb_settings *settings, tb_workplace at, tb_outcome *outcomes)
{
    tb_settings aside = *settings;
    aside.weight = 0;
    bool going = true;
    for (int i = 1; going && i < count && probes->seated.has_player; i++) {
        if (!probes[i].seated.has_player ||
            !memcmp(probes[i].seated.key, probes->seated.key, sizeof probes->seated.key))
            continue;
        at.arena = tb_arena_new();
        going = cross_pair(probes, i, &aside, at, outcomes);
        tb_arena_free(at.arena);
    }
    return going;
}
