#pragma once

#include <bayestext/documents/pixels.hpp>

#include <png.h>
#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// A tile for each component in one row, brighter for likelier pixels. The first family's tiles
/// have a blue frame and the second's an orange one.
inline std::string tiles_png(const ComponentTable& phi, Index split) {
  constexpr Index dot = 12;
  constexpr Index margin = 6;
  constexpr Index tile = (pixels::side * dot) + (2 * margin);
  constexpr Index greys = 254;
  std::vector<std::uint8_t> palette{0, 114, 178, 230, 159, 0};
  for (Index g = 0; g < greys; ++g)
    palette.insert(palette.end(), 3, static_cast<std::uint8_t>(g * 255 / (greys - 1)));
  std::vector<std::uint8_t> dots;
  for (Index y = 0; y < tile; ++y) {
    for (Index x = 0; x < tile * phi.cols(); ++x) {
      const Index k = x / tile;
      const Index inset = std::min({y, tile - 1 - y, x % tile, tile - 1 - (x % tile)});
      Index colour = k < split ? 0 : 1;
      if (inset < margin / 2) colour = 1 + greys;
      if (inset >= margin) {
        const Index pixel = ((y - margin) / dot * pixels::side) + (((x % tile) - margin) / dot);
        colour = 2 + std::lround((greys - 1) * std::min(1.0, pixels::side * phi(pixel, k)));
      }
      dots.push_back(static_cast<std::uint8_t>(colour));
    }
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = tile * phi.cols();
  image.height = tile;
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = 2 + greys;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&image, png.data(), &size, 0, dots.data(), 0, palette.data()) == 0)
    fail("a picture cannot be made (", image.message, ")");
  return png.substr(0, size);
}

/// One line against the sweep, as SVG. `label` must need no escaping.
inline std::string plot_svg(const std::string& label, const Eigen::ArrayXd& sweeps,
                            const Eigen::ArrayXd& values) {
  struct Axis {
    double low, high, from, to;

    [[nodiscard]] double operator()(double value) const {
      return from + ((to - from) * (value - low) / std::max(high - low, 1e-9));
    }
    /// At multiples of 1, 2 or 5 times a power of ten.
    [[nodiscard]] std::vector<double> ticks() const {
      const double least = std::max(high - low, 1e-9) / 8;
      double step = std::pow(10, std::ceil(std::log10(least)));
      step /= step / 5 >= least ? 5 : 1 + static_cast<int>(step / 2 >= least);
      std::vector<double> all;
      for (auto i = std::llround(std::ceil(low / step)); static_cast<double>(i) * step <= high;
           ++i) {
        all.push_back(static_cast<double>(i) * step);
      }
      return all;
    }
  };
  const Axis x{0, sweeps.maxCoeff(), 90, 620};
  const Axis y{values.minCoeff(), values.maxCoeff(), 310, 40};
  std::string svg = concat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 360" font-family="sans-serif" font-size="12">)",
      R"(<rect width="640" height="360" fill="white"/><text x="90" y="22" font-size="14">)", label,
      R"(</text><text x="355" y="350" text-anchor="middle">Sweep</text>)");
  for (const double tick : x.ticks()) {
    svg += concat("<text x='", x(tick), "' y='330' text-anchor='middle'>", std::setprecision(9),
                  tick, "</text>\n");
  }
  for (const double tick : y.ticks()) {
    svg += concat("<path d='M90 ", y(tick), "H620' stroke='#ddd'/><text x='84' y='", y(tick) + 4,
                  "' text-anchor='end'>", std::setprecision(9), tick, "</text>\n");
  }
  svg += "<polyline fill='none' stroke='#0072b2' stroke-width='1.5' points='";
  for (Index i = 0; i < values.size(); ++i) svg += concat(x(sweeps[i]), ',', y(values[i]), ' ');
  return svg + "'/></svg>\n";
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
