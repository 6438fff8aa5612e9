// The value network. Vectors run across the hidden units, so no sum's order depends on their width, but for a head's,
// which is always made in sixteen stripes.
//
// In play, the state after a choice differs from the state before in few inputs. So the first layer is summed once for
// a decision, and each choice adds only its changes, as an efficiently updatable network (NNUE) does in chess.

typedef VECTOR(float, WIDTH) floats;
typedef VECTOR(float, 4) four_floats;

// An array of these needs no more alignment than their elements.
typedef floats loose_floats __attribute__((aligned(4)));

enum { UNIT_VECTORS = TB_HIDDEN / WIDTH, HEAD_STRIPES = 16, HEAD_VECTORS = HEAD_STRIPES / WIDTH, LEAK_BITS = 4 };

#define EACH_UNIT_VECTOR _Pragma("GCC unroll 16") for (int i = 0; i < UNIT_VECTORS; i++)
#define ROW(weights, row) ((loose_floats *)((weights) + (ptrdiff_t)(row)*TB_HIDDEN))

INLINE floats blend_floats(ints mask, floats yes, floats no)
{
    return (floats)((mask & (ints)yes) | (~mask & (ints)no));
}

INLINE floats clamp_floats(floats x, float low, float high)
{
    x = blend_floats(x > low, x, low - (floats){0});
    return blend_floats(x < high, x, high - (floats){0});
}

// The exponential is (1 + x / 256)^256, which needs no table and rounds alike everywhere.
INLINE floats logistic(floats x)
{
    floats power = 1 - clamp_floats(x, -24, 24) * (1.0F / 256);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        power *= power;
    return 1 / (1 + power);
}

INLINE float head_sum(const floats *units, const float *weights)
{
    union {
        floats wide[HEAD_VECTORS];
        four_floats fours[HEAD_STRIPES / 4];
    } stripes;
    EACH_UNIT_VECTOR {
        floats product = units[i] * ROW(weights, 0)[i];
        if (i >= HEAD_VECTORS)
            product += stripes.wide[i % HEAD_VECTORS];
        stripes.wide[i % HEAD_VECTORS] = product;
    }
    four_floats sum = (stripes.fours[0] + stripes.fours[2]) + (stripes.fours[1] + stripes.fours[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

INLINE floats leak(floats sum, floats x)
{
    return blend_floats(sum > 0, x, x * (1.0F / (1 << LEAK_BITS)));
}

INLINE void add_row(floats *sums, const float *weights, int row, float times)
{
    EACH_UNIT_VECTOR
        sums[i] += ROW(weights, row)[i] * times;
}

// Only the ramps between a feature's two values change.
INLINE void add_ramps(floats *sums, const tb_scoring *network, int which, float before, float after)
{
    const tb_encoding *code = &network->encoding;
    float low = before < after ? before : after, high = before < after ? after : before;
    int end = (int)(high * (float)code->ramps) + 1;
    for (int ramp = low > 0 ? (int)(low * (float)code->ramps) : 0; low < high && ramp < end && ramp < code->ramps;
         ramp++)
        add_row(sums, network->weights, code->features + which * code->ramps + ramp,
                tb_ramp(code, after, ramp) - tb_ramp(code, before, ramp));
}

static void sum_inputs(const tb_scoring *network, const tb_positions *positions)
{
    const tb_encoding *code = &network->encoding;
    for (const uint16_t *lane = positions->lanes; lane < positions->lanes + positions->count; lane++) {
        floats sums[UNIT_VECTORS];
        EACH_UNIT_VECTOR
            sums[i] = ROW(network->weights, code->inputs + TB_ROW_BIAS)[i];
        for (int feature = 0; feature < code->features; feature++)
            add_row(sums, network->weights, feature, positions->features[feature][*lane]);
        for (int which = 0; which < code->ramped_count; which++)
            add_ramps(sums, network, which, 0, positions->features[code->ramped[which]][*lane]);
        EACH_UNIT_VECTOR
            ROW(positions->sums, *lane)[i] = sums[i];
    }
}

INLINE void sum_heads(const tb_scoring *network, const tb_positions *positions, int lane, float *win, float *extra)
{
    const tb_encoding *code = &network->encoding;
    const float *const *before = positions->before, *const *after = positions->features;
    floats units[UNIT_VECTORS];
    EACH_UNIT_VECTOR
        units[i] = ROW(positions->sums, lane)[i];
    for (const int *at = positions->changed; at < positions->changed + positions->changed_count; at++)
        add_row(units, network->weights, *at, after[*at][lane] - before[*at][lane]);
    for (int which = 0; which < code->ramped_count; which++)
        add_ramps(units, network, which, before[code->ramped[which]][lane], after[code->ramped[which]][lane]);
    EACH_UNIT_VECTOR
        units[i] = leak(units[i], units[i]);
    *win = head_sum(units,
                    network->weights + (ptrdiff_t)(network->encoding.inputs + TB_ROW_HEADS + TB_HEAD_WIN) * TB_HIDDEN);
    *extra = head_sum(units, network->extra);
}

static void score(const tb_scoring *network, const tb_positions *positions, float *scores)
{
    float win_bias = network->weights[(network->encoding.inputs + TB_ROW_HEAD_BIAS) * TB_HIDDEN + TB_HEAD_WIN];
    for (int first = 0; first < positions->count; first += TB_CHUNK) {
        int count = positions->count - first < TB_CHUNK ? positions->count - first : TB_CHUNK;
        float wins[TB_CHUNK] = {0}, extras[TB_CHUNK] = {0};
        for (int i = 0; i < count; i++)
            sum_heads(network, positions, positions->lanes[first + i], &wins[i], &extras[i]);
        EACH_VECTOR (INT_VECTORS)
            ((loose_floats *)wins)[i] =
                logistic(((loose_floats *)wins)[i] + win_bias) + (((loose_floats *)extras)[i] + network->extra_bias);
        for (int i = 0; i < count; i++)
            scores[positions->lanes[first + i]] = wins[i];
    }
}

INLINE void forward(const float *weights, int count, const int16_t *inputs, floats *units, float *heads)
{
    floats sums[UNIT_VECTORS] = {{0}};
    for (int input = 0; input < count; input++) {
        float x = inputs[input];
        EACH_UNIT_VECTOR
            sums[i] += ROW(weights, input)[i] * x;
    }
    const float *others = weights + (ptrdiff_t)count * TB_HIDDEN;
    EACH_UNIT_VECTOR {
        floats sum = sums[i] * (1.0F / TB_FIXED_ONE) + ROW(others, TB_ROW_BIAS)[i];
        units[i] = leak(sum, sum);
    }
    for (int head = 0; head < TB_HEADS; head++)
        heads[head] = head_sum(units, others + (ptrdiff_t)(TB_ROW_HEADS + head) * TB_HIDDEN) +
                      others[TB_ROW_HEAD_BIAS * TB_HIDDEN + head];
    heads[TB_HEAD_WIN] = logistic(heads[TB_HEAD_WIN] - (floats){0})[0];
}

static void predict(const float *weights, int count, const int16_t *inputs, float *heads)
{
    floats units[UNIT_VECTORS];
    forward(weights, count, inputs, units, heads);
}

// Moves a row by Adam's rule, and leaves the move in place of the gradient.
INLINE void move_row(const tb_descent *descent, int row, float rate, floats *gradient)
{
    const float tiny = 1e-15F; // keeps the moments of an idle weight from becoming denormal, which is slow
    EACH_UNIT_VECTOR {
        floats first = ROW(descent->first_moments, row)[i] * TB_FIRST_DECAY + gradient[i] * (1 - TB_FIRST_DECAY) + tiny;
        floats second = ROW(descent->second_moments, row)[i] * TB_SECOND_DECAY +
                        gradient[i] * gradient[i] * (1 - TB_SECOND_DECAY) + tiny;
        ROW(descent->first_moments, row)[i] = first;
        ROW(descent->second_moments, row)[i] = second;
        floats root;
        for (int unit = 0; unit < WIDTH; unit++)
            root[unit] = sqrtf(second[unit]);
        gradient[i] = first * -rate / (root + 1e-4F);
        ROW(descent->weights, row)[i] += gradient[i];
    }
}

// The loss is cross-entropy for the win and squared error for the rest, so each head's gradient is just its error.
static void fit(const tb_descent *descent, const tb_example *examples)
{
    int count = descent->inputs;
    floats errors[TB_MINIBATCH][UNIT_VECTORS], others[TB_OTHER_ROWS][UNIT_VECTORS] = {{{0}}};
    for (int n = 0; n < TB_MINIBATCH; n++) {
        floats units[UNIT_VECTORS], back[UNIT_VECTORS] = {{0}};
        float heads[TB_HEADS];
        forward(descent->weights, count, examples[n].inputs, units, heads);
        for (int head = 0; head < TB_HEADS; head++) {
            float error = heads[head] - examples[n].targets[head];
            others[TB_ROW_HEAD_BIAS][head / WIDTH][head % WIDTH] += error;
            EACH_UNIT_VECTOR {
                others[TB_ROW_HEADS + head][i] += units[i] * error;
                back[i] += ROW(descent->weights, count + TB_ROW_HEADS + head)[i] * error;
            }
        }
        EACH_UNIT_VECTOR {
            errors[n][i] = leak(units[i], back[i]);
            others[TB_ROW_BIAS][i] += errors[n][i];
        }
    }
    for (int input = 0; input < count; input++) {
        if (descent->gains[input] == 0)
            continue;
        floats gradient[UNIT_VECTORS] = {{0}};
        float mean = descent->means[input];
        for (int n = 0; n < TB_MINIBATCH; n++) {
            float x = (float)examples[n].inputs[input] * (1.0F / TB_FIXED_ONE) - mean;
            EACH_UNIT_VECTOR
                gradient[i] += errors[n][i] * x;
        }
        move_row(descent, input, descent->rate * descent->gains[input], gradient);
        EACH_UNIT_VECTOR
            ROW(descent->weights, count + TB_ROW_BIAS)[i] -= gradient[i] * mean;
    }
    for (int row = 0; row < TB_OTHER_ROWS; row++)
        move_row(descent, count + row, descent->rate, others[row]);
}
