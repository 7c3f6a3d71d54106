// Positions, neighbour lists, MinFind's state and the result line, shared by the ns-3 drivers.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr double RANGE_M = 100;

[[noreturn]] inline void Refuse(const char* message) {
    fprintf(stderr, "%s\n", message);
    exit(2);
}

struct Field {
    std::vector<double> x, y;
    std::vector<double> best;                 // the least x that each node knows
    std::vector<std::vector<int>> neighbours; // in ascending id
    long nodes = 0, transmissions = 0, receptions = 0;

    // Reads `id,x,y` rows, as positions.py writes them.
    void Load(const char* path) {
        FILE* file = fopen(path, "r");
        if (!file || fscanf(file, "%*s") == EOF) Refuse("cannot read the positions file");
        for (double a, b; fscanf(file, "%*d,%lf,%lf", &a, &b) == 2;) {
            x.push_back(a);
            y.push_back(b);
        }
        fclose(file);
        if (x.empty()) Refuse("the positions file has no id,x,y rows");
        nodes = x.size();
        best = x;
        Link();
    }

    // Counts a reception; true if the node learnt a smaller value and must pass it on.
    bool Hear(int node, double value) {
        receptions++;
        if (value >= best[node]) return false;
        best[node] = value;
        return true;
    }

    int Westmost() const { return std::min_element(x.begin(), x.end()) - x.begin(); }

    bool AllKnowTheLeast() const { return std::count(best.begin(), best.end(), x[Westmost()]) == nodes; }

    [[noreturn]] void ReportAndExit(bool correct) const {
        printf("{\"nodes\":%ld,\"transmissions\":%ld,\"receptions\":%ld,\"correct\":%s}\n", nodes,
               transmissions, receptions, correct ? "true" : "false");
        fflush(stdout);
        _Exit(0); // ns-3's tear-down is not part of the workload
    }

  private:
    void Link() {
        neighbours.resize(nodes);
        int w = *std::max_element(x.begin(), x.end()) / RANGE_M + 3;
        int h = *std::max_element(y.begin(), y.end()) / RANGE_M + 3;
        auto cell = [&](int i) { return int(y[i] / RANGE_M + 1) * w + int(x[i] / RANGE_M + 1); };
        std::vector<std::vector<int>> grid(w * h);
        for (int i = 0; i < nodes; i++) grid[cell(i)].push_back(i);
        for (int i = 0; i < nodes; i++)
            for (int step : {-w - 1, -w, -w + 1, -1, 0, 1, w - 1, w, w + 1})
                for (int j : grid[cell(i) + step]) {
                    double dx = x[i] - x[j], dy = y[i] - y[j];
                    if (i != j && dx * dx + dy * dy <= RANGE_M * RANGE_M) neighbours[j].push_back(i);
                }
    }
};

inline Field field;
