// What to record beside an answer, to tell later why two answers differ.
#ifndef TENBIN_VERSION_H
#define TENBIN_VERSION_H

#ifdef __cplusplus
extern "C" {
#endif

// The release, as "MAJOR.MINOR.PATCH".
const char *tb_library_version(void);

// Raised whenever a release changes the figures that a seed gives.
int tb_sampler_version(void);

#ifdef __cplusplus
}
#endif

#endif
