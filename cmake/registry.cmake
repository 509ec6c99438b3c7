# Lists the rules and fixes that SOURCES define, so that a new one is named nowhere
# but in its own file. See `all_rules` in cpp/advice/rule.h.
# cmake "-DSOURCES=a.cpp;b.cpp" -DOUTPUT=table.cpp -P registry.cmake
function(list_definitions type folder)
  set(paths ${SOURCES})
  list(FILTER paths INCLUDE REGEX "/advice/${folder}/[^/]+$")
  set(addresses "")
  foreach(path IN LISTS paths)
    file(READ "${path}" text)
    string(REGEX MATCHALL "extern const ${type} k[A-Za-z0-9]+" declarations "${text}")
    foreach(declaration IN LISTS declarations)
      string(APPEND code "${declaration};\n")
      string(REPLACE "extern const ${type} " "&" address "${declaration}")
      string(APPEND addresses "${address}, ")
    endforeach()
  endforeach()
  set(code "${code}std::span<const ${type}* const> all_${folder}() {
  static constexpr const ${type}* kAll[] = {${addresses}};
  return kAll;
}
" PARENT_SCOPE)
endfunction()

set(code "struct Rule;\nstruct FixKind;\n")
list_definitions(Rule rules)
list_definitions(FixKind fixes)
file(WRITE "${OUTPUT}" "#include <span>\n\nnamespace graphloop::advice {\n${code}}\n")
