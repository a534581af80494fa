#!/usr/bin/env bash
# Makes the shipped model: rebuild_shipped.sh DATA WORK. After a stop, the same command carries on.
set -euo pipefail
data=$1 work=$2
real=$data/halmstad/train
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

crowded=(--frames 36 --drones 6 --others 9 --span 8 400)
simulate generated --seed 1 --clips 320 "${crowded[@]}" --size 640x512
simulate pasted --seed 2 --clips 480 "${crowded[@]}" --over "$real" --cutouts "$real"
simulate indoors --seed 3 --clips 30 --frames 96 --drones 3 --others 2 --backdrop hall \
    --over "${people[0]}" --over "${people[1]}"
simulate near --seed 4 --clips 100 --frames 48 --drones 2 --others 2 --span 70 400 --size 960x720
simulate overhead --seed 5 --clips 150 "${crowded[@]}" --size 640x512 --backdrop sky --elevation 25 85
simulate below --seed 6 --clips 50 "${crowded[@]}" --size 640x512 --backdrop hall --elevation -70 -15
# halmstad/val has no airframe that train lacks, so it alone would set the threshold too high.
simulate unseen --seed 101 --clips 24 --frames 75 --drones 4 --others 4 --span 8 400 --visible

crops real "$real" --drone-free "${people[0]}" --drone-free "${people[1]}"
crops simulated "$work"/{generated,pasted,indoors,near}
crops steep "$work"/{overhead,below}

motiondet train "$work"/{real,simulated,steep}.npz --val "$data/halmstad/val" --val "$work/unseen" \
    --scratch -o "$work/default.model"
cp "$work/default.model" "$(dirname "$0")/../motiondet/weights/"
