// Writes a program, simplifying as it goes: what is known while compiling never reaches the engines.
//
// The builder keeps a mask, which IF, LOOP and tb_narrow reduce, and every effect is made under it. While the mask is
// the constant 0 the code is dead: it may still be built, so that its names are checked, and leaves nothing behind.
// After a failure every call is harmless, so callers check once at the end.
#ifndef TB_IR_BUILDER_H
#define TB_IR_BUILDER_H

#include "ir/range.h"

enum { TB_MOST_NODES = 1 << 20, TB_MOST_CELLS = 1 << 16, TB_RECENT_CONSTANTS = 128 };

typedef struct tb_region {
    tb_ref start, outer_mask;
} tb_region;

enum { TB_MOST_RARE_RESULTS = 4, TB_MOST_PIECES = 2 * TB_MOST_RARE_RESULTS + 1 };

// How to make a roll's rare results likelier. A fraction u in the piece that begins at `starts[i]` stands for the
// roll's quantile `offsets[i] + u * ratios[i]`, so that ratio is the piece's true chance over the one that it is given.
typedef struct tb_tilt {
    uint64_t site;
    tb_op op;
    tb_range range;
    const double *below; // of dice: for each total, the chance of a lower one
    int piece_count;
    double starts[TB_MOST_PIECES], offsets[TB_MOST_PIECES], ratios[TB_MOST_PIECES];
} tb_tilt;

typedef struct tb_tilts {
    tb_tilt *items;
    int count;
} tb_tilts;

typedef struct tb_builder {
    tb_program program;
    tb_arena *arena;
    tb_error *error;
    tb_ref mask;
    double effort;  // spent so far, in nodes or their like; bounds the time and memory of compiling
    double folding; // the steps that tb_fold may still take
    int depth;      // of the formulas being written, one inside another

    int capacity;
    bool *closed;                                 // for each node: made in a region that has ended
    tb_ref *slots;                                // a hash table of the pure nodes and loads, twice the capacity
    tb_ref *stored;                               // for each cell: the last store to it
    tb_ref recent_constants[TB_RECENT_CONSTANTS]; // by a hash of the value; quicker than `slots`
    tb_ref last_loop_edge;
    tb_region *regions;
    int region_count, most_regions;

    // Importance sampling, unless `least_chance` is TB_FALSE: tb_chance makes an outcome that is rarer than
    // `rare_chance` that likely, and multiplies the variable `likelihood` by its true chance over the one it was given.
    tb_ref least_chance, rare_chance;
    int likelihood;
    tb_tilts tilts; // the same for other draws
} tb_builder;

// The program's nodes belong to the builder until tb_builder_end; all else is in the arena.
void tb_builder_begin(tb_builder *builder, tb_arena *arena, tb_error *error);
void tb_builder_end(tb_builder *builder);
void tb_builder_reserve(tb_builder *builder, int nodes); // spares growing to a size that is expected

// Ends the writing of a program that only the sampler will run, and gives back the memory of all that no audience
// needs. Positions change, so only the outputs still lead to their nodes.
void tb_builder_shrink(tb_builder *builder);
void tb_builder_drop_nodes(tb_builder *builder); // the rest of the program stays

// Counts work towards the limit on compiling, about a second. False once past it, or after any failure.
enum { TB_MOST_EFFORT = 12000000 };
bool tb_refuse_effort(tb_builder *builder);

static inline bool tb_spend(tb_builder *builder, double effort)
{
    builder->effort += effort;
    return builder->effort > TB_MOST_EFFORT ? tb_refuse_effort(builder) : !builder->error->code[0];
}

// Appends a node as it is. tb_share first looks for an equal one that is still in reach.
tb_ref tb_emit(tb_builder *builder, tb_node node);
tb_ref tb_share(tb_builder *builder, tb_node node);

static inline tb_range tb_range_at(const tb_builder *builder, tb_ref ref)
{
    return builder->program.nodes[ref].range;
}

static inline bool tb_is_constant(const tb_builder *builder, tb_ref ref)
{
    return builder->program.nodes[ref].op == TB_OP_CONSTANT;
}

static inline double tb_constant_at(const tb_builder *builder, tb_ref ref)
{
    return builder->program.nodes[ref].range.low;
}

static inline bool tb_is_live(const tb_builder *builder)
{
    return builder->mask != TB_FALSE;
}

// Values. Logic takes 0 or 1, which tb_truth makes of any number.
tb_ref tb_constant(tb_builder *builder, double value);
tb_ref tb_compute(tb_builder *builder, tb_op op, tb_ref x, tb_ref y);
tb_ref tb_select(tb_builder *builder, tb_ref condition, tb_ref yes, tb_ref no);
tb_ref tb_lookup(tb_builder *builder, const double *list, int count, tb_ref index); // copies the list
tb_ref tb_assume(tb_builder *builder, tb_ref x, tb_range range);
tb_ref tb_truth(tb_builder *builder, tb_ref x);

// A number that is given anew for each run, and that the caller keeps in the range. The sampler takes only those
// of features.h.
tb_ref tb_input(tb_builder *builder, int index, tb_range range);

#define TB_OPERATOR(name, op)                                          \
    static inline tb_ref name(tb_builder *builder, tb_ref x, tb_ref y) \
    {                                                                  \
        return tb_compute(builder, op, x, y);                          \
    }
TB_OPERATOR(tb_add, TB_OP_ADD)
TB_OPERATOR(tb_subtract, TB_OP_SUBTRACT)
TB_OPERATOR(tb_multiply, TB_OP_MULTIPLY)
TB_OPERATOR(tb_min, TB_OP_MIN)
TB_OPERATOR(tb_max, TB_OP_MAX)
TB_OPERATOR(tb_less, TB_OP_LESS)
TB_OPERATOR(tb_at_most, TB_OP_AT_MOST)
TB_OPERATOR(tb_equal, TB_OP_EQUAL)
TB_OPERATOR(tb_or, TB_OP_OR)
TB_OPERATOR(tb_and_not, TB_OP_AND_NOT)

// Most checks cannot fail, so the commonest call of all has a constant in it.
static inline tb_ref tb_and(tb_builder *builder, tb_ref x, tb_ref y)
{
    if (x == TB_FALSE || y == TB_TRUE)
        return x;
    return y == TB_FALSE || x == TB_TRUE ? y : tb_compute(builder, TB_OP_AND, x, y);
}

static inline tb_ref tb_not(tb_builder *builder, tb_ref x)
{
    return tb_and_not(builder, TB_TRUE, x);
}

static inline tb_ref tb_positive(tb_builder *builder, tb_ref x)
{
    return tb_less(builder, TB_FALSE, x);
}

static inline tb_ref tb_is(tb_builder *builder, tb_ref x, double value)
{
    return tb_equal(builder, x, tb_constant(builder, value));
}

static inline tb_ref tb_rounded(tb_builder *builder, tb_ref x)
{
    return tb_compute(builder, TB_OP_ROUND, x, TB_FALSE);
}

// Whether `conjunction` is plainly `part` anded with other things.
bool tb_is_part_of(const tb_builder *builder, tb_ref part, tb_ref conjunction);

// False if the mask is plainly 0 wherever `index` has that value.
bool tb_may_be_live_for(tb_builder *builder, tb_ref index, double value);

// Variables. The caller answers for every stored value being in the range. Each element is initialised, which ignores
// the mask, before it is used, and is not used outside the region where that was done. What is loaded holds only
// under the mask of the moment, since it may be taken straight from a store made under that mask.
int tb_declare(tb_builder *builder, int count, tb_range range);
void tb_initialise(tb_builder *builder, int variable, int element, tb_ref value);
tb_ref tb_load_at(tb_builder *builder, int variable, tb_ref index, uint64_t elements);
void tb_store_at(tb_builder *builder, int variable, tb_ref index, uint64_t elements, tb_ref value);

// The last node after which those elements may have changed: a store to one, or the edge of a loop.
tb_ref tb_last_change(const tb_builder *builder, int variable, uint64_t elements);

// The same for a variable of one cell.
int tb_declare_one(tb_builder *builder, tb_range range, tb_ref value);
tb_ref tb_load(tb_builder *builder, int variable);
void tb_store(tb_builder *builder, int variable, tb_ref value);

// Narrows the mask without starting a region, so values made under it may be used afterwards. Returns the mask that
// the caller is to put back.
tb_ref tb_narrow(tb_builder *builder, tb_ref condition);

void tb_if(tb_builder *builder, tb_ref condition);
void tb_end(tb_builder *builder);

// The variable must be 0 wherever the mask is, and the body must bring it to 0 in a bounded number of passes.
void tb_loop(tb_builder *builder, int variable);
// The same, ended after `limit` passes at the latest. It is inside no other loop. The engines do the counting, so the
// solver can see that a state in one pass is the same as in another.
void tb_limited_loop(tb_builder *builder, int variable, int limit);
void tb_again(tb_builder *builder);

// A loop whose passes are numbered from `first` to below `count`. It also ends once `goes_on` is false.
typedef struct tb_counted_loop {
    int going, counter;
    tb_ref pass, count;
} tb_counted_loop;

tb_counted_loop tb_count_from(tb_builder *builder, int first, tb_ref count);
void tb_count_on(tb_builder *builder, tb_counted_loop loop, tb_ref goes_on);

// The key of a draw. It names the draw by what it is for and not by when it comes, so that other changes leave it in
// place.
typedef struct tb_random_key {
    uint64_t site;
    tb_ref clock, stream;
} tb_random_key;

tb_random_key tb_random_key_for(tb_random_key random_key, const char *purpose);
tb_random_key tb_random_key_of(tb_builder *builder, tb_random_key random_key, tb_ref occurrence);

// The arguments of tb_below and tb_dice must be whole and in range.
tb_ref tb_chance(tb_builder *builder, tb_random_key random_key, tb_ref probability);
tb_ref tb_fraction(tb_builder *builder, tb_random_key random_key);
tb_ref tb_below(tb_builder *builder, tb_random_key random_key, tb_ref count);
tb_ref tb_dice(tb_builder *builder, tb_random_key random_key, tb_ref count, tb_ref sides, int keep);
tb_ref tb_draw(tb_builder *builder, tb_random_key random_key, tb_node node);

// Whether a failure on this condition could happen at all: most cannot, and then need no message made.
static inline bool tb_may_happen(tb_builder *builder, tb_ref condition)
{
    return tb_and(builder, builder->mask, condition) != TB_FALSE;
}

void tb_fail_if(tb_builder *builder, tb_ref condition, tb_failure failure, tb_ref shown);

void tb_note(tb_builder *builder, int audience, int what, const tb_ref figures[TB_NOTE_FIGURES]);

// Outputs are numbered in the order that they are given. Parts may come first, and must add up to the whole.
void tb_give(tb_builder *builder, tb_output output);
void tb_give_part(tb_builder *builder, int output, tb_ref value, tb_ref given);

#endif
