// Moves the sharks second by second, with each scent's owner and expiry time in tables.
#include <cstdio>
#include <vector>
using namespace std;

struct Shark {
    int r, c, d, order[4][4];
    bool alive = true;
};

int readInt() {
    int x;
    return scanf("%d", &x) == 1 ? x : 0;
}

int solve() {
    const int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
    int n = readInt(), m = readInt(), k = readInt();
    vector<Shark> sharks(m);
    vector<vector<int>> owner(n, vector<int>(n, -1)), until(n, vector<int>(n, 0));
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (int id = readInt()) {
                sharks[id - 1].r = r;
                sharks[id - 1].c = c;
                owner[r][c] = id - 1;
                until[r][c] = k;
            }
    for (auto& s : sharks) s.d = readInt() - 1;
    for (auto& s : sharks)
        for (auto& row : s.order)
            for (int& d : row) d = readInt() - 1;
    int left = m;
    for (int t = 1; t <= 1000; t++) {
        for (int i = 0; i < m; i++) {
            Shark& s = sharks[i];
            if (!s.alive) continue;
            int pick = -1;
            for (int d : s.order[s.d]) {
                int r = s.r + dr[d], c = s.c + dc[d];
                if (r < 0 || r >= n || c < 0 || c >= n) continue;
                if (until[r][c] < t) {
                    pick = d;
                    break;
                }
                if (pick < 0 && owner[r][c] == i) pick = d;
            }
            if (pick < 0) continue;
            s.d = pick;
            s.r += dr[pick];
            s.c += dc[pick];
        }
        for (int i = 0; i < m; i++) {
            Shark& s = sharks[i];
            if (!s.alive) continue;
            if (until[s.r][s.c] == t + k) {
                s.alive = false;
                left--;
            } else {
                owner[s.r][s.c] = i;
                until[s.r][s.c] = t + k;
            }
        }
        if (left == 1) return t;
    }
    return -1;
}

int main() {
    for (int cases = readInt(); cases > 0; cases--) printf("%d\n", solve());
}
