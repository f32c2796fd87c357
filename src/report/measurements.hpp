// What `locosim measure` prints.
#pragma once

#include "analysis/sensitivity.hpp"
#include "report/text_table.hpp"

namespace locosim {

/// One preset at one rate.
struct Measurement {
  double fps;
  std::vector<double> values;
  std::optional<Sensitivity> sensitivity = {};
};

struct MeasuredPreset {
  std::string name;
  Stats stats;
  std::vector<Measurement> rates;  ///< The same rates for every preset.
};

struct Measurements {
  Metrics metrics;
  std::vector<MeasuredPreset> presets;
};

std::string measurementsText(const Measurements& measured, Paint paint);
std::string measurementsCsv(const Measurements& measured, std::optional<int> decimals);
std::string measurementsJson(const Measurements& measured, std::optional<int> decimals);

}  // namespace locosim
