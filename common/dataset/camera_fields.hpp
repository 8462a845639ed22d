#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include <Eigen/Core>
#include <nlohmann/json.hpp>

namespace rastrum {

/// A value in a camera file. Each method throws InputError with the field's name and the cause.
struct Field {
    std::string_view name;
    const nlohmann::json* value;

    [[noreturn]] void refuse(std::string_view cause) const;

    double number() const;
    double positive_number() const;
    std::string text() const;
    /// From a list, a list of rows, or the `data` of a matrix as OpenCV stores it.
    std::vector<double> numbers() const;
    /// Row after row.
    Eigen::MatrixXd matrix(int rows, int columns) const;
};

/// The fields of a frame, and behind them those of the whole file.
struct FrameFields {
    const nlohmann::json &frame, &file;

    /// The first of several spellings that is there.
    std::optional<Field> find(std::initializer_list<std::string_view> names) const;
    Field require(std::initializer_list<std::string_view> names) const;
};

}  // namespace rastrum
