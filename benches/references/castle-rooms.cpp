// Labels the rooms by flood fill, then tries every wall in the order of the tie rule.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int cols, rows;
    if (scanf("%d %d", &cols, &rows) != 2) return 1;
    vector<int> g(rows * cols), room(rows * cols, -1), sizes, stack;
    for (int& x : g)
        if (scanf("%d", &x) != 1) return 1;
    const int step[4] = {-1, -cols, 1, cols};
    for (int s = 0; s < rows * cols; s++) {
        if (room[s] >= 0) continue;
        int id = sizes.size(), size = 0;
        room[s] = id;
        stack.push_back(s);
        while (!stack.empty()) {
            int p = stack.back();
            stack.pop_back();
            size++;
            for (int d = 0; d < 4; d++)
                if (!(g[p] >> d & 1) && room[p + step[d]] < 0) {
                    room[p + step[d]] = id;
                    stack.push_back(p + step[d]);
                }
        }
        sizes.push_back(size);
    }
    int best = 0, bestR = 0, bestC = 0;
    char side = 'N';
    auto consider = [&](int r, int c, int d, char name) {
        int a = room[r * cols + c], b = room[r * cols + c + step[d]];
        if (a == b || sizes[a] + sizes[b] <= best) return;
        best = sizes[a] + sizes[b];
        bestR = r;
        bestC = c;
        side = name;
    };
    for (int c = 0; c < cols; c++)
        for (int r = rows - 1; r >= 0; r--) {
            if (r > 0) consider(r, c, 1, 'N');
            if (c + 1 < cols) consider(r, c, 2, 'E');
        }
    printf("%zu\n%d\n%d\n%d %d %c\n", sizes.size(), *max_element(sizes.begin(), sizes.end()), best,
           bestR + 1, bestC + 1, side);
}
