// Moves every shark one cell at a time, and keeps the biggest on each cell.
#include <algorithm>
#include <cstdio>
#include <vector>

struct Shark {
    int r, c, s, d, z;
};

int main() {
    int R, C, M, dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, 1, -1};
    std::scanf("%d %d %d", &R, &C, &M);
    std::vector<Shark> v(M);
    for (auto& s : v) {
        std::scanf("%d %d %d %d %d", &s.r, &s.c, &s.s, &s.d, &s.z);
        s.r--;
        s.c--;
        s.d--;
    }
    long long total = 0;
    for (int col = 0; col < C; col++) {
        int best = -1;
        for (int i = 0; i < (int)v.size(); i++)
            if (v[i].c == col && (best < 0 || v[i].r < v[best].r)) best = i;
        if (best >= 0) {
            total += v[best].z;
            v.erase(v.begin() + best);
        }
        std::vector<std::vector<int>> big(R, std::vector<int>(C));
        for (auto& s : v) {
            for (int k = 0; k < s.s; k++) {
                int r = s.r + dr[s.d], c = s.c + dc[s.d];
                if (r < 0 || r >= R || c < 0 || c >= C) s.d ^= 1;
                s.r += dr[s.d];
                s.c += dc[s.d];
            }
            big[s.r][s.c] = std::max(big[s.r][s.c], s.z);
        }
        std::vector<Shark> w;
        for (auto& s : v)
            if (big[s.r][s.c] == s.z) w.push_back(s);
        v = w;
    }
    std::printf("%lld\n", total);
}
