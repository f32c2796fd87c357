# Writes the definition of embeddedFiles(): cmake -DROOT=... -DFILES=a|b -DOUTPUT=... -P embed.cmake
string(REPLACE "|" ";" FILES "${FILES}")
set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
  string(APPEND arrays "constexpr char kBytes${index}[] = {${characters}0};\n")
  string(APPEND entries "    {\"${path}\", {kBytes${index}, sizeof kBytes${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.hpp\"
namespace locosim {
${arrays}constexpr EmbeddedFile kFiles[] = {
${entries}};
std::span<const EmbeddedFile> embeddedFiles() { return kFiles; }
}
")
