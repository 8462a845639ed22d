#pragma once

/// The whole public interface, except the Eigen conversions of <rastrum/eigen.hpp>.
#include <rastrum/auto_camera.hpp>
#include <rastrum/buffer.hpp>
#include <rastrum/camera.hpp>
#include <rastrum/choice.hpp>
#include <rastrum/color.hpp>
#include <rastrum/color_spaces.hpp>
#include <rastrum/compare.hpp>
#include <rastrum/error.hpp>
#include <rastrum/frame.hpp>
#include <rastrum/image.hpp>
#include <rastrum/light.hpp>
#include <rastrum/load.hpp>
#include <rastrum/load_options.hpp>
#include <rastrum/material.hpp>
#include <rastrum/math.hpp>
#include <rastrum/mesh.hpp>
#include <rastrum/render_options.hpp>
#include <rastrum/renderer.hpp>
#include <rastrum/save.hpp>
#include <rastrum/scene.hpp>
#include <rastrum/scene_queries.hpp>
