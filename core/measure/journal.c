// An entry is a checksum followed by its numbers, each after a comma. A number is the hexadecimal digits of its 64 bits
// without trailing zeros, so a count takes a few characters and 0 takes none. Zeros at the end are left out too. The
// checksum covers the key, so an entry that is damaged or misfiled is never believed.
#include "measure/journal.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "math/mix.h"
#include "tenbin/version.h"
#include "variant/game.h"

enum { WORD_DIGITS = 16 };

// Quicker work is done by every worker that needs it, since a claim would cost more than it saves.
static const double least_seconds_claimed = 0.02;

static const char digits[] = "0123456789abcdef";

typedef struct key_text {
    char text[TB_JOURNAL_KEY_LENGTH + 1];
} key_text;

typedef enum lookup { ABSENT, DAMAGED, SOUND } lookup;

void tb_key_add(tb_journal_key *key, uint64_t word)
{
    key->halves[0] = tb_mix_bits((key->halves[0] ^ word) + 0x9e3779b97f4a7c15);
    key->halves[1] = tb_mix_bits(key->halves[1] + word) + key->halves[0];
}

static uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

void tb_key_add_number(tb_journal_key *key, double number)
{
    tb_key_add(key, bits_of(number));
}

// The last word has a zero byte and no other has, so where a text ends is part of the hash.
static void add_text(tb_journal_key *key, const char *text)
{
    for (int length = 8; length == 8; text += length) {
        uint64_t word = 0;
        for (length = 0; length < 8 && text[length]; length++)
            word = word << 8 | (unsigned char)text[length];
        tb_key_add(key, word);
    }
}

static void add_value(tb_journal_key *key, const tb_value *value)
{
    bool has_items = value->type == TB_LIST || value->type == TB_OBJECT;
    tb_key_add(key, (uint64_t)value->type | (uint64_t)(has_items ? value->count : 0) << 8);
    if (value->type == TB_TEXT)
        add_text(key, value->text);
    if (value->type == TB_NUMBER || value->type == TB_BOOLEAN)
        tb_key_add_number(key, value->number);
    for (int i = 0; has_items && i < value->count; i++) {
        if (value->type == TB_OBJECT)
            add_text(key, value->keys[i]);
        add_value(key, value->items[i]);
    }
}

tb_journal_key tb_key_start(const char *kind)
{
    tb_journal_key key = {{0, TB_SAMPLER_VERSION}};
    add_text(&key, tb_library_version());
    add_text(&key, kind);
    return key;
}

// A model that has been adjusted still has the scenario that it was compiled from, so the probe's changes are hashed.
// A fight of a whole game is never adjusted. It is hashed by itself, so changes to the rest of the game leave its key.
void tb_key_add_variant(tb_journal_key *key, const tb_probe *probe)
{
    tb_model_options options = probe->options;
    bool is_resolved = tb_is_game(probe->scenario) && probe->model;
    int count = is_resolved ? 0 : probe->changes.count;
    const int choices[] = {options.script != NULL, options.detail,      options.replay,    options.lists_checks,
                           options.max_turns,      options.gauges_wear, options.only_uses, count};
    for (int i = 0; i < TB_COUNT(choices); i++)
        tb_key_add(key, (uint64_t)choices[i]);
    add_value(key, is_resolved ? probe->model->scenario : probe->scenario);
    for (int i = 0; i < count; i++) {
        const tb_change *change = &probe->changes.items[i];
        add_text(key, tb_is_plain(change->place) ? change->place->text : change->place->path);
        add_value(key, change->value ? change->value : &(tb_value){TB_NUMBER, .number = change->number});
    }
}

static void write_word(char *text, uint64_t word)
{
    for (int i = 0; i < WORD_DIGITS; i++, word <<= 4)
        text[i] = digits[word >> 60];
}

static key_text spell(tb_journal_key key)
{
    key_text spelt = {0};
    write_word(spelt.text, key.halves[0]);
    write_word(spelt.text + WORD_DIGITS, key.halves[1]);
    return spelt;
}

static void write_checksum(char *text, tb_journal_key key, const char *body)
{
    add_text(&key, body);
    write_word(text, key.halves[1]);
}

void tb_journal_write(const tb_journal *journal, tb_journal_key key, const double *numbers, size_t count)
{
    while (count > 0 && bits_of(numbers[count - 1]) == 0)
        count--;
    tb_arena *arena = tb_arena_new();
    char *text = tb_arena_take(arena, count + 1, WORD_DIGITS + 1), *end = text + WORD_DIGITS;
    for (size_t i = 0; i < count; i++) {
        *end++ = ',';
        for (uint64_t bits = bits_of(numbers[i]); bits; bits <<= 4)
            *end++ = digits[bits >> 60];
    }
    *end = '\0';
    write_checksum(text, key, text + WORD_DIGITS);
    journal->record(journal->context, spell(key).text, text);
    tb_arena_free(arena);
}

static bool decode(const char *text, tb_journal_key key, double *numbers, size_t count)
{
    char checksum[WORD_DIGITS];
    if (strlen(text) < WORD_DIGITS)
        return false;
    write_checksum(checksum, key, text + WORD_DIGITS);
    if (memcmp(checksum, text, WORD_DIGITS) != 0)
        return false;
    text += WORD_DIGITS;
    for (size_t i = 0; i < count && *text == ','; i++) {
        uint64_t bits = 0;
        text++;
        for (int shift = 60; shift >= 0 && *text && *text != ','; shift -= 4, text++)
            bits |= (uint64_t)(*text <= '9' ? *text - '0' : *text - 'a' + 10) << shift;
        memcpy(&numbers[i], &bits, sizeof bits);
    }
    return *text == '\0';
}

static lookup look_up(const tb_journal *journal, tb_journal_key key, double *numbers, size_t count)
{
    tb_arena *arena = tb_arena_new();
    const char *text = journal->find(journal->context, spell(key).text, arena);
    memset(numbers, 0, count * sizeof *numbers);
    lookup found = !text ? ABSENT : decode(text, key, numbers, count) ? SOUND : DAMAGED;
    if (found == DAMAGED)
        memset(numbers, 0, count * sizeof *numbers);
    tb_arena_free(arena);
    return found;
}

bool tb_journal_read(const tb_journal *journal, tb_journal_key key, double *numbers, size_t count)
{
    return look_up(journal, key, numbers, count) == SOUND;
}

double tb_checkpoint_seconds(tb_meter *meter)
{
    const double shortest = 0.1, longest = 2, part_of_age = 0.01;
    return fmax(shortest, fmin(longest, part_of_age * (tb_seconds_now() - tb_meter_root(meter)->began)));
}

double tb_usual_seconds(tb_meter *meter, tb_work_kind kind)
{
    return atomic_load(&tb_meter_root(meter)->seconds[kind]);
}

static bool is_worth_claiming(const tb_journal_entry *entry, tb_workplace at)
{
    double seconds = tb_usual_seconds(at.meter, entry->kind);
    return at.runtime->journal->claim && (seconds == 0 || seconds * entry->units >= least_seconds_claimed);
}

// A damaged entry is measured without a claim, which the host would refuse for ever.
bool tb_entry_open(tb_journal_entry *entry, tb_workplace at)
{
    const tb_journal *journal = at.runtime->journal;
    while (journal) {
        lookup found = look_up(journal, entry->key, entry->numbers, entry->count);
        entry->is_found = found == SOUND;
        bool claims = found == ABSENT && is_worth_claiming(entry, at);
        entry->is_claimed = claims && journal->claim(journal->context, spell(entry->key).text);
        entry->began = tb_seconds_now();
        if (!claims || entry->is_claimed)
            break;
        if (at.put_off)
            return tb_put_off(at);
        if (!tb_may_continue(at.runtime, at.error))
            return false;
        journal->wait(journal->context);
    }
    return true;
}

void tb_entry_close(const tb_journal_entry *entry, bool kept, tb_workplace at)
{
    const tb_journal *journal = at.runtime->journal;
    if (!journal)
        return;
    double seconds = tb_seconds_now() - entry->began;
    if (kept && seconds > 0)
        atomic_store(&tb_meter_root(at.meter)->seconds[entry->kind], seconds / entry->units);
    if (kept)
        tb_journal_write(journal, entry->key, entry->numbers, entry->count);
    else if (entry->is_claimed)
        journal->release(journal->context, spell(entry->key).text);
}
