# Writes OUTPUT, a C file that defines the array NAME (see embedded.h) from FILES, a list of paths below ROOT.
set(source "#include \"embedded.h\"\n\nconst tb_embedded_file ${NAME}[] = {\n")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} hex HEX)
  file(SIZE ${ROOT}/${name} length)
  file(SHA256 ${ROOT}/${name} digest)
  string(SUBSTRING ${digest} 0 32 digest)
  # The time goes by the number of matches, so each takes eight bytes, and the last few are done apart.
  math(EXPR whole "${length} / 8 * 16")
  string(SUBSTRING "${hex}" 0 ${whole} head)
  string(SUBSTRING "${hex}" ${whole} -1 tail)
  string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)"
         "\\\\x\\1\\\\x\\2\\\\x\\3\\\\x\\4\\\\x\\5\\\\x\\6\\\\x\\7\\\\x\\8" head "${head}")
  string(REGEX REPLACE "(..)" "\\\\x\\1" tail "${tail}")
  string(APPEND source "    {\"${name}\", \"${head}${tail}\", ${length}, \"\\\"${digest}\\\"\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    {0},\n};\n")
