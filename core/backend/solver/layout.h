// What a trial must remember at a junction, packed into as few words as its ranges allow. Two trials with the same
// words have the same future.
#ifndef TB_BACKEND_SOLVER_LAYOUT_H
#define TB_BACKEND_SOLVER_LAYOUT_H

#include "ir/program.h"

typedef struct tb_packed_field {
    int source; // a register: a node's position, or `node_count` plus a cell's
    int word, shift;
    uint64_t bits; // a mask as wide as the field; all 64 hold a double as it is
    double low, span;
} tb_packed_field;

typedef struct tb_layout {
    tb_packed_field *fields;
    int field_count, words;
} tb_layout;

typedef struct tb_liveness {
    const tb_program *program;
    const tb_ref *last_uses;
    uint64_t **cells; // for each junction, a bit for each cell that may yet be read
} tb_liveness;

// False if the program has too many junctions and cells for this to be worth working out.
bool tb_find_liveness(tb_liveness *liveness, const tb_program *program, tb_arena *arena);

tb_layout *tb_layout_at(const tb_liveness *liveness, tb_ref junction, tb_arena *arena);

void tb_pack(const tb_layout *layout, const double *registers, uint64_t *words);
void tb_unpack(const tb_layout *layout, const uint64_t *words, double *registers);

#endif
