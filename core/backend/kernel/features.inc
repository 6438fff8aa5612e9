// A column as a player's feature. These loops are plain enough for the compiler to vectorise.

INLINE void integers_to_features(float *restrict out, const int32_t *restrict in, double scale)
{
    for (int i = 0; i < TB_CHUNK; i++)
        out[i] = tb_feature_of_integer(in[i], scale);
}

INLINE void reals_to_features(float *restrict out, const double *restrict in, double scale)
{
    for (int i = 0; i < TB_CHUNK; i++)
        out[i] = tb_feature_of_real(in[i], scale);
}

static void to_features(const tb_lanes *lanes, tb_column from, double scale, float *out)
{
    const char *in = lanes->memory + from.offset;
    for (int chunk = 0; chunk < lanes->chunks; chunk++, in += from.step, out += TB_CHUNK) {
        if (from.real)
            reals_to_features(out, (const double *)in, scale);
        else
            integers_to_features(out, (const int32_t *)in, scale);
    }
}
