# Fails when a kernel uses an instruction that a CPU would round differently. A float product or
# sum without ".rn" is one that the assembler may fuse.

file(GLOB files ${FOLDER}/*.ptx)
if(NOT files)
    message("skipped: this build has no CUDA toolkit")
endif()
foreach(file IN LISTS files)
    file(STRINGS ${file} found REGEX "\\.approx|\\.ftz|div\\.full|(add|sub|mul)\\.f(32|64)")
    if(found)
        message(FATAL_ERROR "${file} has inexact instructions: ${found}")
    endif()
endforeach()
