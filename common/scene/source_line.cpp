#include <fmt/core.h>

#include <rastrum/source_line.hpp>

namespace rastrum {

std::string SourceLine::says(std::string_view text) const {
    if (file.empty()) return std::string(text);
    return line > 0 ? fmt::format("{}:{}: {}", file, line, text)
                    : fmt::format("{}: {}", file, text);
}

}  // namespace rastrum
