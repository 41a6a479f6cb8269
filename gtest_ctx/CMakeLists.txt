# In the order of their dependencies: a folder uses only those above it.
foreach(folder IN ITEMS
    base sql types checks input mcp stats suite db entities model gateway scope audit accuracy store
    grading gate report harness drive assess session plugin)
  add_subdirectory(src/${folder})
endforeach()
