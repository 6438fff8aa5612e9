// Where each troop is met: in a map's random encounters, or by an event's Battle Processing. Maps are most of a
// project's bytes and little of them is wanted, so they are walked and not parsed.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/files/data_file.h"
#include "rpg_maker/files/reading.h"

enum { MOST_MAP_BYTES = 256 * 1024 * 1024, MOST_MAPS_A_TROOP = 64, MOST_WARNINGS = 20 };
enum { BATTLE_PROCESSING = 301, BY_TROOP_ID = 0 };

typedef struct atlas {
    tb_rpg_reading *reading;
    tb_value **maps_of; // by troop id
    int troop_count;
    const char *name; // of the map being walked
    size_t budget;
} atlas;

static void meet(const atlas *run, int troop)
{
    tb_value *maps = troop > 0 && troop < run->troop_count ? run->maps_of[troop] : NULL;
    if (!maps || maps->count == MOST_MAPS_A_TROOP)
        return;
    for (int i = 0; i < maps->count; i++)
        if (strcmp(maps->items[i]->text, run->name) == 0)
            return;
    tb_append(run->reading->arena, maps, tb_text(run->reading->arena, run->name));
}

static void walk_commands(const atlas *run, tb_span list)
{
    for (tb_span_walk command = tb_walk_span(list, '['); tb_span_next(&command);) {
        if (tb_span_whole(tb_span_member(command.value, "code")) != BATTLE_PROCESSING)
            continue;
        tb_span parameters = tb_span_member(command.value, "parameters");
        if (tb_span_whole(tb_span_item(parameters, 0)) == BY_TROOP_ID)
            meet(run, tb_span_whole(tb_span_item(parameters, 1)));
    }
}

static bool walk_map(const atlas *run, tb_span map)
{
    tb_span_walk member = tb_walk_span(map, '{');
    while (tb_span_next(&member)) {
        bool is_events = tb_span_is(member.key, "\"events\"");
        if (!is_events && !tb_span_is(member.key, "\"encounterList\""))
            continue;
        for (tb_span_walk item = tb_walk_span(member.value, '['); tb_span_next(&item);) {
            if (!is_events)
                meet(run, tb_span_whole(tb_span_member(item.value, "troopId")));
            for (tb_span_walk page = tb_walk_span(tb_span_member(item.value, "pages"), '['); tb_span_next(&page);)
                walk_commands(run, tb_span_member(page.value, "list"));
        }
    }
    return !member.is_broken;
}

static void warn_of(const tb_rpg_reading *reading, const tb_rpg_file *file)
{
    if (reading->warnings->count < MOST_WARNINGS)
        tb_warn(reading->arena, reading->warnings, "unread_map", file->name,
                TB_PHRASE("this file is damaged or too large, so troops may lack the tags of their maps"));
}

static void read_map(atlas *run, const tb_rpg_file *file)
{
    const tb_rpg_reading *reading = run->reading;
    tb_buffer bytes = {0};
    tb_rpg_text text = {0};
    tb_error error = {0};
    if (!run->budget || !tb_rpg_read_file(reading->files, file, &run->budget, &bytes, &error) ||
        !tb_rpg_open_text(&text, file->name, &bytes, reading->arena, &error) || !walk_map(run, text.whole))
        warn_of(reading, file);
    tb_rpg_close_text(&text);
    tb_buffer_release(&bytes);
}

void tb_rpg_read_maps(tb_rpg_reading *reading)
{
    tb_arena *arena = reading->arena;
    int troop_count = reading->project.tables[TB_RPG_TROOPS]->count;
    atlas run = {reading, TB_ARRAY(arena, tb_value *, troop_count), troop_count, .budget = MOST_MAP_BYTES};
    tb_value *troop_maps = tb_list(arena);
    for (int i = 0; i < troop_count; i++)
        tb_append(arena, troop_maps, run.maps_of[i] = tb_list(arena));
    reading->project.troop_maps = troop_maps;
    const tb_rpg_file *list = tb_rpg_find_file(reading->files, reading->data, "MapInfos.json");
    const tb_value *maps = tb_rpg_read_table(reading, list, &(tb_error){0});
    if (list && !maps)
        warn_of(reading, list);
    for (int id = 1; maps && id < maps->count; id++) {
        const tb_value *name = tb_get(maps->items[id], "name");
        const tb_rpg_file *file =
            name ? tb_rpg_find_file(reading->files, reading->data, tb_format(arena, "Map%03d.json", id)) : NULL;
        if (!file)
            continue;
        run.name =
            name->type == TB_TEXT && *name->text ? tb_shortened(arena, name->text) : tb_format(arena, "MAP%03d", id);
        read_map(&run, file);
    }
}
