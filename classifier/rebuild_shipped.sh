#!/usr/bin/env bash
# Makes the shipped model: rebuild_shipped.sh DATA WORK. After a stop, the same command carries on.
set -euo pipefail
data=$1 work=$2
people=("$data/no-drones/lab_people_1.mp4" "$data/no-drones/one-by-one-person-detection.mp4")

simulate() {
    local folder=$work/$1
    shift
    compgen -G "$folder/*.mp4" >/dev/null || { rm -rf "$folder"/.??*; motiondet simulate -o "$folder" "$@"; }
}

crops() {
    local file=$work/$1.npz
    shift
    [ -e "$file" ] || motiondet crops -o "$file" "$@"
}

crowded=(--frames 36 --drones 6 --others 9 --span 8 400 --size 640x512)
simulate generated --seed 1 --clips 320 "${crowded[@]}"
simulate near --seed 4 --clips 96 --frames 48 --drones 2 --others 2 --span 70 400 --size 960x720
simulate below --seed 6 --clips 48 "${crowded[@]}" --backdrop hall --elevation -70 -15

crops simulated "$work"/{generated,near,below} --every 3
crops real "$data/halmstad/train" --every 5 --drone-free "${people[0]}" --drone-free "${people[1]}"
# halmstad/val has no airframe that train lacks, so it alone would set the threshold too high.
simulate unseen --seed 101 --clips 36 --frames 150 --drones 2 --others 4 --span 8 400 --size 960x540

motiondet train "$work"/{real,simulated}.npz --portraits 300000 --epochs 16 \
    --val "$data/halmstad/val" --val "$work/unseen" --scratch -o "$work/default.model"
cp "$work/default.model" "$(dirname "$0")/../motiondet/weights/"
