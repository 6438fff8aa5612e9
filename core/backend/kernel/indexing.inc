// Reading and writing by an index that differs between lanes, such as the target of a strike.

// Up to this many elements it is quicker to pass over each of them than to go lane by lane.
enum { FEW_ELEMENTS = 8 };

INLINE int safe_index(int32_t index, int count)
{
    return (uint32_t)index < (uint32_t)count ? index : 0;
}

INLINE char *element_chunk(char *row, size_t row_step, int element, int chunk, size_t lane_bytes)
{
    return row + (size_t)element * row_step + (size_t)chunk * TB_CHUNK * lane_bytes;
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
        EACH_VECTOR (TB_CHUNK)
            OUT(double) = list[safe_index(IN(int32_t, 0), count)];
}

STEP(load_few_ints)
{
    char *row = lanes->memory + instruction->row;
    size_t row_step = instruction->row_step;
    uint64_t elements = instruction->bits;
    EACH_CHUNK {
        ints index[INT_VECTORS], found[INT_VECTORS];
        EACH_VECTOR (INT_VECTORS) {
            index[i] = IN(ints, 0);
            found[i] = (ints){0};
        }
        TB_EACH_BIT (element, elements) {
            const ints *cells = (const ints *)element_chunk(row, row_step, element, at.chunk, sizeof(int32_t));
            EACH_VECTOR (INT_VECTORS)
                found[i] |= (index[i] == element) & cells[i];
        }
        EACH_VECTOR (INT_VECTORS)
            OUT(ints) = found[i];
    }
}

STEP(store_few_ints)
{
    char *row = lanes->memory + instruction->row;
    size_t row_step = instruction->row_step;
    uint64_t elements = instruction->bits;
    EACH_CHUNK {
        ints index[INT_VECTORS], value[INT_VECTORS];
        EACH_VECTOR (INT_VECTORS) {
            index[i] = IN(ints, 1) | (IN(ints, 0) == 0);
            value[i] = IN(ints, 2);
        }
        TB_EACH_BIT (element, elements) {
            ints *cells = (ints *)element_chunk(row, row_step, element, at.chunk, sizeof(int32_t));
            EACH_VECTOR (INT_VECTORS)
                cells[i] = blend(index[i] == element, value[i], cells[i]);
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
            EACH_VECTOR (TB_CHUNK)                    \
                (statement);                          \
    }

// A lane that is masked off stores to the result's column, which is spare, since a branch could not be predicted.
#define STORED(type) *(type *)either(&OUT(type), &CELL(type, IN(int32_t, 1)), IN(int32_t, 0) != 0)

INLINE void *either(void *first, void *second, bool take_second)
{
    return (char *)first + (((char *)second - (char *)first) & -(ptrdiff_t)take_second);
}

BY_LANE(load_many_ints, OUT(int32_t) = CELL(int32_t, IN(int32_t, 0)))
BY_LANE(load_reals, OUT(double) = CELL(double, IN(int32_t, 0)))
BY_LANE(store_many_ints, STORED(int32_t) = IN(int32_t, 2))
BY_LANE(store_reals, STORED(double) = IN(double, 2))

STEP(load_ints)
{
    (__builtin_popcountll(instruction->bits) <= FEW_ELEMENTS ? load_few_ints : load_many_ints)(instruction, lanes);
}

STEP(store_ints)
{
    (__builtin_popcountll(instruction->bits) <= FEW_ELEMENTS ? store_few_ints : store_many_ints)(instruction, lanes);
}
