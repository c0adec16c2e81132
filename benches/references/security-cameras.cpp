// Backtracks over the cameras' rotations, counting how many cameras see each cell.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int rows, cols, g[8][8], seen[8][8];
vector<pair<int, int>> cameras;
const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};
const vector<int> mountings[6] = {{}, {1, 2, 4, 8}, {5, 10}, {3, 6, 12, 9}, {7, 11, 13, 14}, {15}};

// Adds or takes away one camera's view, and returns how many empty cells only it sees.
int watch(int r0, int c0, int mask, int change) {
    int alone = 0;
    for (int d = 0; d < 4; d++) {
        if (!(mask >> d & 1)) continue;
        for (int r = r0, c = c0; r >= 0 && r < rows && c >= 0 && c < cols && g[r][c] != 6;
             r += dr[d], c += dc[d]) {
            alone += g[r][c] == 0 && seen[r][c] == 0;
            seen[r][c] += change;
        }
    }
    return alone;
}

int fewest(size_t i, int unseen) {
    if (i == cameras.size()) return unseen;
    auto [r, c] = cameras[i];
    int best = unseen;
    for (int mask : mountings[g[r][c]]) {
        best = min(best, fewest(i + 1, unseen - watch(r, c, mask, 1)));
        watch(r, c, mask, -1);
    }
    return best;
}

int main() {
    int cases;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases-- && scanf("%d %d", &rows, &cols) == 2) {
        cameras.clear();
        int empty = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                if (scanf("%d", &g[r][c]) != 1) return 1;
                if (g[r][c] == 0) empty++;
                else if (g[r][c] < 6) cameras.push_back({r, c});
            }
        printf("%d\n", fewest(0, empty));
    }
}
