// Which build of the program this is.
#ifndef TB_SYSTEM_BUILD_H
#define TB_SYSTEM_BUILD_H

// The linker's hash of the executable, in hexadecimal. Unlike the version or the commit, it differs between any two
// programs that might give different figures.
const char *tb_build_id(void);

#endif
