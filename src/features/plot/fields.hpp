// What a plot shows of a frame beyond the usual: a script's memory, a file's own columns, and those of --columns.
#pragma once

#include "io/frames/frame_log.hpp"

namespace locosim::plotting {

struct Field {
  std::string name;
  const Column* column = nullptr;  ///< Null for a file's own.
  std::size_t cell = 0;            ///< Of a file's own, in its row.
  bool isShown = true;             ///< In the readout.
  bool hasPanel = false;

  [[nodiscard]] std::string_view unit() const { return column != nullptr ? column->unit : ""; }
};

using Fields = std::vector<Field>;

// Each gives all that could have a panel.
Fields fieldsOf(const Description& controller, bool hasGround);
Fields fieldsOf(const FrameLog& log, const Columns& completed);

/// Those that are named, each with a panel, and then the others that are shown.
Fields chosenFields(Fields all, const std::vector<std::string>& named);

/// The frames, with the values of the fields as their memory. A value is NaN where it is no finite number.
class FieldStream final : public FrameStream {
 public:
  /// `log` is that of the frames, if they are read. All three must outlive the stream.
  FieldStream(FrameStream& frames, const Fields& fields, const FrameLog* log);

  const Frame* next() override;
  [[nodiscard]] std::span<const float> memory() const override { return values_; }

 private:
  [[nodiscard]] double valueOf(const Field& field, const Frame& frame) const;

  FrameStream& frames_;
  const Fields& fields_;
  std::unique_ptr<FrameLogReader> rows_;  ///< In step with the frames, if a field is a file's own.
  std::vector<float> values_;
};

}  // namespace locosim::plotting
