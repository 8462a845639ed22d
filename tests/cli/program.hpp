#pragma once

#include <cstdlib>
#include <map>

#include <sys/wait.h>

#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::testing {

struct Outcome {
    int status = 0;
    std::string output, errors;
};

/// A folder to run the program in. `square.obj` spans -1 to 1 in x and y, and is pure red. The
/// ball of `walk.lua` moves along x for a second, by a step that the script remembers.
struct Workplace : ScratchFolder {
    Workplace() {
        write("square.obj",
              "v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 1 1 0 1 0 0\nv -1 1 0 1 0 0\nf 1 2 3 4\n");
        write("walk.lua", R"(
            local r, x = rastrum, -1
            local ball = r.node { r.sphere(), material = "#3060c0", name = "ball" }
            r.scene:add(ball)
            r.animate(function(time) x = x + 1 ball:set_position(x, 0, time) end, 1))");
    }

    /// The shell reads `arguments`.
    Outcome run(const std::string& arguments) const { return shell("$rastrum " + arguments); }

    /// Runs a script in which `$rastrum` is the program.
    Outcome shell(const std::string& script) const {
        const std::string command = "cd '" + path().string() +
                                    "' && export rastrum='" RASTRUM_PROGRAM "' && {\n" + script +
                                    "\n} >.output 2>.errors";
        // NOLINTNEXTLINE(bugprone-command-processor): the tests use the shell as users do.
        const int result = std::system(command.c_str());
        return {WIFEXITED(result) ? WEXITSTATUS(result) : -1, read(".output"), read(".errors")};
    }

    /// Every file under a folder, hidden ones too, with its contents.
    std::map<std::string, std::string> files_in(const std::string& folder) const {
        std::map<std::string, std::string> files;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(*this / folder)) {
            const auto name = entry.path().lexically_relative(*this / folder);
            if (entry.is_regular_file()) files[name] = read(folder / name);
        }
        return files;
    }

    /// Their names, with a space after each.
    std::string names_in(const std::string& folder) const {
        std::string names;
        for (const auto& file : files_in(folder)) names += file.first + ' ';
        return names;
    }
};

}  // namespace rastrum::testing
