// Reading and writing by an index that differs between lanes, such as the target of a strike.

// Up to this many elements it is quicker to pass over each of them than to go lane by lane.
enum { FEW_ELEMENTS = 8 };

INLINE int safe_index(int32_t index, int count)
{
    return (uint32_t)index < (uint32_t)count ? index : 0;
}

INLINE char *element_chunk(char *row, size_t row_step, int element, int chunk, size_t lane_bytes)
{
    return row + (size_t)element * row_step + (size_t)chunk * CHUNK * lane_bytes;
}

STEP(lookup_ints)
{
    const int32_t *list = instruction->data;
    int count = instruction->count;
    EACH_CHUNK
        EACH_VECTOR (INT_VECTORS)
            OUT(ints) = look_up(list, count, IN(ints, 0));
}

STEP(lookup_reals)
{
    const double *list = instruction->data;
    int count = instruction->count;
    EACH_CHUNK
        EACH_VECTOR (CHUNK)
            OUT(double) = list[safe_index(IN(int32_t, 0), count)];
}

#define EACH_CANDIDATE _Pragma("GCC unroll 4") for (int k = 0; k < count; k++)

// The few elements that an index may pick, and their columns.
typedef struct candidates {
    int elements[FEW_ELEMENTS];
    char *columns[FEW_ELEMENTS];
} candidates;

INLINE candidates candidates_of(const tb_instruction *instruction, const tb_lanes *lanes, int count)
{
    candidates found = {0};
    uint64_t left = instruction->bits;
    EACH_CANDIDATE {
        found.elements[k] = __builtin_ctzll(left);
        found.columns[k] = lanes->memory + instruction->row + (size_t)found.elements[k] * instruction->row_step;
        left &= left - 1;
    }
    return found;
}

#define CANDIDATE(type, vectors) (((type *)among.columns[k])[at.chunk * (vectors) + i])

INLINE void load_few_ints(const tb_instruction *instruction, const tb_lanes *lanes, int count)
{
    candidates among = candidates_of(instruction, lanes, count);
    EACH_CHUNK {
        EACH_VECTOR (INT_VECTORS) {
            ints index = IN(ints, 0), found = {0};
            EACH_CANDIDATE
                found = where_equal(index, among.elements[k], CANDIDATE(ints, INT_VECTORS), found);
            OUT(ints) = found;
        }
    }
}

INLINE void store_few_ints(const tb_instruction *instruction, const tb_lanes *lanes, int count)
{
    candidates among = candidates_of(instruction, lanes, count);
    EACH_CHUNK {
        EACH_VECTOR (INT_VECTORS) {
            ints index = IN(ints, 1) | (IN(ints, 0) == 0), value = IN(ints, 2);
            EACH_CANDIDATE
                store_where_equal(index, among.elements[k], value, &CANDIDATE(ints, INT_VECTORS));
        }
    }
}

INLINE void load_few_reals(const tb_instruction *instruction, const tb_lanes *lanes, int count)
{
    candidates among = candidates_of(instruction, lanes, count);
    EACH_CHUNK {
        EACH_VECTOR (REAL_VECTORS) {
            reals index = widen(IN(halves, 0)), found = {0};
            EACH_CANDIDATE
                found = blend_reals((longs)(index == (double)among.elements[k]), CANDIDATE(reals, REAL_VECTORS), found);
            OUT(reals) = found;
        }
    }
}

INLINE void store_few_reals(const tb_instruction *instruction, const tb_lanes *lanes, int count)
{
    candidates among = candidates_of(instruction, lanes, count);
    EACH_CHUNK {
        EACH_VECTOR (REAL_VECTORS) {
            reals index = widen(IN(halves, 1) | (IN(halves, 0) == 0)), value = IN(reals, 2);
            EACH_CANDIDATE
                CANDIDATE(reals, REAL_VECTORS) =
                    blend_reals((longs)(index == (double)among.elements[k]), value, CANDIDATE(reals, REAL_VECTORS));
        }
    }
}

#define CELL(type, index) (((type *)element_chunk(row, row_step, safe_index(index, count), at.chunk, sizeof(type)))[i])

#define BY_LANE(name, statement)                      \
    STEP(name)                                        \
    {                                                 \
        char *row = lanes->memory + instruction->row; \
        size_t row_step = instruction->row_step;      \
        int count = instruction->count;               \
        EACH_CHUNK                                    \
            EACH_VECTOR (CHUNK)                       \
                (statement);                          \
    }

// A lane that is masked off stores to the result's column, which is spare, since a branch could not be predicted.
#define STORED(type) *(type *)either(&OUT(type), &CELL(type, IN(int32_t, 1)), IN(int32_t, 0) != 0)

INLINE void *either(void *first, void *second, bool take_second)
{
    return (char *)first + (((char *)second - (char *)first) & -(ptrdiff_t)take_second);
}

BY_LANE(load_many_ints, OUT(int32_t) = CELL(int32_t, IN(int32_t, 0)))
BY_LANE(load_many_reals, OUT(double) = CELL(double, IN(int32_t, 0)))
BY_LANE(store_many_ints, STORED(int32_t) = IN(int32_t, 2))
BY_LANE(store_many_reals, STORED(double) = IN(double, 2))

// The usual sizes of a side get loops of their own, which keep the candidates in registers.
#define BY_INDEX(name, few, many)                            \
    STEP(name)                                               \
    {                                                        \
        int count = __builtin_popcountll(instruction->bits); \
        if (CHUNK == 1 || count > FEW_ELEMENTS)              \
            many(instruction, lanes);                        \
        else if (count == 2)                                 \
            few(instruction, lanes, 2);                      \
        else if (count == 3)                                 \
            few(instruction, lanes, 3);                      \
        else if (count == 4)                                 \
            few(instruction, lanes, 4);                      \
        else                                                 \
            few(instruction, lanes, count);                  \
    }

BY_INDEX(load_ints, load_few_ints, load_many_ints)
BY_INDEX(load_reals, load_few_reals, load_many_reals)
BY_INDEX(store_ints, store_few_ints, store_many_ints)
BY_INDEX(store_reals, store_few_reals, store_many_reals)
