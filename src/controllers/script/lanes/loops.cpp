// A loop of the program runs until no lane is left in it. A lane that has left keeps its cells as they were, and in one
// more cell the place that it left for. Which values change, and so need a phi, is found by lowering the body again
// until that set stops growing.
#include <algorithm>

#include "controllers/script/lanes/lowering.hpp"

namespace locosim::script::lanes {
namespace {

/// A case that a cell can have as a pass begins, and which of its ids change from pass to pass.
struct Carried {
  Case first;
  std::array<bool, 3> changes{};
};

class ProgramLoop {
 public:
  ProgramLoop(Heap& heap, std::size_t header, const std::function<Arrivals()>& iterate)
      : heap_(heap), header_{Sort::place, header}, iterate_(iterate), place_(heap.newCell()), began_(heap.time()) {
    heap.set(place_, header_);
    entry_ = heap.now;
  }

  Arrivals lower() {
    const std::size_t size = builder().code.size();
    Id loop = kFalse;
    do {
      builder().code.resize(size);
      heap_.resume(entry_);
      loop = builder().append({Op::loop});
      placePhis();
      start_ = heap_.now;
      if (!lowerPass()) return {};
    } while (findChanges());
    closePhis();
    const Case* goingOn = likeOf(heap_.get(place_), header_);
    builder().append({Op::repeat, Type::none, goingOn != nullptr ? goingOn->ids[0] : kFalse, loop});
    return exits();
  }

 private:
  void placePhis() {
    for (const auto& [cell, cases] : carried_) {
      Value value;
      for (const Carried& carried : cases) {
        Case& one = value.emplace_back(carried.first);
        for (std::size_t i = 0; i < one.ids.size(); ++i) {
          const bool isOfVec = one.sort == Sort::vec && i > 0;
          const bool isNumber = i == 1 && (one.sort == Sort::number || one.sort == Sort::exponent);
          const Type type = isOfVec ? Type::single : isNumber ? Type::number : Type::flag;
          if (!carried.changes.at(i)) continue;
          // A case that the loop brings in has no first value.
          const Id first = one.ids.at(i) == kFalse ? builder().constant(type, 0) : one.ids.at(i);
          one.ids.at(i) = builder().append({Op::phi, type, first, first});
          builder().code.back().hasPlainZero = isOfVec;
        }
      }
      heap_.set(cell, value);
    }
  }

  /// False if no lane gets through it.
  bool lowerPass() {
    std::vector<Snapshot> ends;
    const Flag goesOn = likeOf(heap_.get(place_), header_)->where();
    if (!all(goesOn)) ends.push_back(heap_.split(goesOn));
    for (auto& [target, snapshots] : iterate_()) {
      resumeAll(heap_, std::move(snapshots));
      heap_.set(place_, Case{Sort::place, target});
      ends.push_back(heap_.now);
    }
    if (ends.empty()) return false;
    resumeAll(heap_, std::move(ends));
    builder().path = heap_.now.path = entry_.path;  // the lanes that are lacking have failed
    // The next pass makes another table where this one made its own.
    for (Cell cell = 0; cell < heap_.now.values.size(); ++cell) {
      const auto isOld = [&](const Case& one) { return heap_.isOlder(one, began_); };
      if (!std::ranges::all_of(heap_.get(cell), isOld)) heap_.set(cell, Case{Sort::unknown});
    }
    return true;
  }

  /// Whether there are more than were known.
  bool findChanges() {
    bool grew = false;
    for (Cell cell = 0; cell < heap_.now.values.size(); ++cell) {
      const Value& before = heap_.get(start_, cell);
      const Value& after = heap_.get(cell);
      if (!heap_.isOlder(cell, began_) || before == after) continue;
      std::vector<Carried>& cases = carried_[cell];
      for (std::size_t i = cases.size(); i < before.size(); ++i) cases.push_back({before[i]});
      for (std::size_t i = 0; i < before.size(); ++i) {
        const Case* now = likeOf(after, before[i]);
        for (std::size_t part = 0; part < (now != nullptr ? 3U : 1U); ++part) {
          const bool differs = now == nullptr || now->ids.at(part) != before[i].ids.at(part);
          if (differs && !std::exchange(cases[i].changes.at(part), true)) grew = true;
        }
      }
      for (const Case& one : after) {
        if (likeOf(before, one) != nullptr) continue;
        const bool hasParts = one.sort == Sort::boolean || one.sort == Sort::number || one.sort == Sort::vec ||
                              one.sort == Sort::exponent;
        cases.push_back({{one.sort, one.which, {kFalse, kFalse, kFalse}}, {true, hasParts, one.sort == Sort::vec}});
        grew = true;
      }
    }
    return grew;
  }

  void closePhis() {
    for (const auto& [cell, cases] : carried_) {
      for (std::size_t i = 0; i < cases.size(); ++i) {
        const Case& phis = heap_.get(start_, cell)[i];
        const Case* next = likeOf(heap_.get(cell), phis);
        for (std::size_t part = 0; part < phis.ids.size(); ++part) {
          if (!cases[i].changes.at(part) || (next == nullptr && part > 0)) continue;
          builder().code[phis.ids.at(part)].b = next != nullptr ? next->ids.at(part) : kFalse;
        }
      }
    }
  }

  Arrivals exits() {
    Value places = heap_.get(place_);
    std::erase_if(places, [&](const Case& place) { return place.isLike(header_); });
    Arrivals leaving;
    for (const Case& place : places) {
      const bool isLast = &place == &places.back() || all(place.where());
      Snapshot others = isLast ? Snapshot() : heap_.split(place.where());
      leaving[place.which].push_back(heap_.now);
      if (isLast) break;
      heap_.resume(std::move(others));
    }
    return leaving;
  }

  Heap& heap_;
  Case header_;
  const std::function<Arrivals()>& iterate_;
  Cell place_;
  std::size_t began_;
  Snapshot entry_;
  Snapshot start_;  ///< Of a pass.
  std::map<Cell, std::vector<Carried>> carried_;
};

}  // namespace

void resumeAll(Heap& heap, std::vector<Snapshot> snapshots) {
  // The last to arrive parted last, so they join most simply.
  heap.resume(std::move(snapshots.back()));
  for (snapshots.pop_back(); !snapshots.empty(); snapshots.pop_back()) heap.merge(snapshots.back());
}

Arrivals lowerLoop(Heap& heap, std::size_t header, LoopKind kind, const std::function<Arrivals()>& iterate) {
  constexpr std::size_t kRoomForUnrolling = 2000;  // instructions
  Arrivals leaving;
  const auto leave = [&](Arrivals&& more) {
    for (auto& [target, snapshots] : more) std::ranges::move(snapshots, std::back_inserter(leaving[target]));
  };
  for (int left = kind == LoopKind::walk ? 256 : 16; left > 0; --left) {
    const std::size_t size = builder().code.size();
    if (kind != LoopKind::walk && size > kRoomForUnrolling) break;
    const Snapshot before = heap.now;
    Arrivals pass = iterate();
    auto again = pass.extract(header);
    if (again && !pass.empty() && kind == LoopKind::any) {
      builder().code.resize(size);
      heap.resume(before);
      break;
    }
    leave(std::move(pass));
    if (!again) return leaving;
    resumeAll(heap, std::move(again.mapped()));
  }
  leave(ProgramLoop(heap, header, iterate).lower());
  return leaving;
}

}  // namespace locosim::script::lanes
