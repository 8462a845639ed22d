#pragma once

#include <cstdlib>

#include <sys/wait.h>

#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::testing {

struct Outcome {
    int status = 0;
    std::string output, errors;
};

/// A folder to run the program in. `square.obj` spans -1 to 1 in x and y, and is pure red.
struct Workplace : ScratchFolder {
    Workplace() {
        write("square.obj",
              "v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 1 1 0 1 0 0\nv -1 1 0 1 0 0\nf 1 2 3 4\n");
    }

    /// The shell reads `arguments`.
    Outcome run(const std::string& arguments) const {
        const std::string command =
            "cd '" + path().string() + "' && '" RASTRUM_PROGRAM "' >.output 2>.errors " + arguments;
        const int result = std::system(command.c_str());
        return {WIFEXITED(result) ? WEXITSTATUS(result) : -1, read(".output"), read(".errors")};
    }
};

}  // namespace rastrum::testing
