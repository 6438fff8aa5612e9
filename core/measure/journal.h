// The library's side of the journal (see tenbin/journal.h): what a key is made of, and how an entry is read, claimed
// and written. An entry is an array of numbers, kept to the last bit.
#ifndef TB_MEASURE_JOURNAL_H
#define TB_MEASURE_JOURNAL_H

#include "measure/executor.h"
#include "variant/probe.h"

// How often a long measurement is to write down where it stands: less often as an analysis ages, to spare the host.
double tb_checkpoint_seconds(tb_meter *meter);

// A 128-bit hash of all that a measurement depends on.
typedef struct tb_journal_key {
    uint64_t halves[2];
} tb_journal_key;

// Starts with the release, and a word for the kind of entry.
tb_journal_key tb_key_start(const char *kind);
void tb_key_add(tb_journal_key *key, uint64_t word);
void tb_key_add_number(tb_journal_key *key, double number);
void tb_key_add_variant(tb_journal_key *key, const tb_probe *probe);

// Fills `count` numbers from the key's entry. False, with all of them 0, unless there is a sound one that fits.
bool tb_journal_read(const tb_journal *journal, tb_journal_key key, double *numbers, size_t count);
void tb_journal_write(const tb_journal *journal, tb_journal_key key, const double *numbers, size_t count);

// A measurement that is either found in the journal or made and then recorded.
typedef struct tb_journal_entry {
    tb_journal_key key;
    double *numbers;
    size_t count;
    tb_work_kind kind;
    double units; // of that kind of work: solutions or trials

    bool is_found, is_claimed;
    double began;
} tb_journal_entry;

// What a unit of that work took in the latest entry that was recorded; 0 if there has been none.
double tb_usual_seconds(tb_meter *meter, tb_work_kind kind);

// Finds the entry, or leaves the caller to measure it and then close it. While another worker holds it, this puts off
// the task if it may, and else waits. Without a journal nothing is ever found.
bool tb_entry_open(tb_journal_entry *entry, tb_workplace at);

// Records the numbers if they are `kept`, and ends any claim.
void tb_entry_close(const tb_journal_entry *entry, bool kept, tb_workplace at);

#endif
