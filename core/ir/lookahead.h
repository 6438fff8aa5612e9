// Writing a lookahead: trying something on the state and taking it back, and showing states to a player. Only the
// sampler runs such a program (backend/sampler/player.h).
#ifndef TB_IR_LOOKAHEAD_H
#define TB_IR_LOOKAHEAD_H

#include "ir/builder.h"
#include "ir/features.h"

// The value of every cell that is in use. Only those that are put back cost anything, since the rest are pruned.
typedef struct tb_snapshot {
    tb_ref taken_at;
    tb_ref *cells;
    int variable_count;
    uint64_t *changes[2]; // room for the answers of the next two functions, each good until its next call
} tb_snapshot;

tb_snapshot tb_take_snapshot(tb_builder *builder);

// For each of the snapshot's variables, the elements that the nodes from `start` on may store to.
const uint64_t *tb_find_changes(tb_builder *builder, const tb_snapshot *snapshot, tb_ref start);

// The same, but for the regions that start with a store to `flag`.
const uint64_t *tb_find_usual_changes(tb_builder *builder, const tb_snapshot *snapshot, tb_ref start, int flag);
void tb_put_back(tb_builder *builder, const tb_snapshot *snapshot, const uint64_t *changes);

// Whether a value made just after the snapshot is sure to equal one that is made after those changes.
bool tb_is_unchanged(const tb_builder *builder, const tb_snapshot *snapshot, const uint64_t *changes, tb_ref before,
                     tb_ref after);

bool tb_has_drawn_since(const tb_builder *builder, tb_ref start);

// Makes the same draws come out in another part of their range, in all lanes, or as they do in real play again.
void tb_next_stratum(tb_builder *builder);
void tb_first_stratum(tb_builder *builder);

// A player sees `value` times `scale`, as the program's feature numbered `index`.
typedef struct tb_feature {
    int index;
    tb_ref value;
    double scale;
} tb_feature;

// The features that are left out are 0, except in tb_value_of, where they are as at the last tb_look.
void tb_look(tb_builder *builder, const tb_feature *features, int count);
tb_ref tb_value_of(tb_builder *builder, const tb_feature *features, int count);
void tb_show_outcome(tb_builder *builder, const tb_feature *features, int count, tb_ref explored);

#endif
