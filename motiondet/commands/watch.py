"""`motiondet watch`."""

from pathlib import Path
from typing import Annotated

import typer

from motiondet.commands.options import (
    ChosenDeviceOption,
    IgnoreOption,
    MinScoreOption,
    SettingsOption,
)


def watch(
    cameras: Annotated[
        list[str], typer.Argument(metavar="[NAME=]URL...", help="RTSP or HTTP streams, or files to pace.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="For snapshots and clips.")],
    settings: SettingsOption = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="From `motiondet train`.")] = None,
    device: ChosenDeviceOption = None,
    min_score: MinScoreOption = None,
    ignore: IgnoreOption = None,
    webhook: Annotated[str | None, typer.Option(metavar="URL", help="Also POST each event here.")] = None,
    mqtt: Annotated[
        str | None, typer.Option(metavar="URL", help="Also publish each event, as to mqtt://host/topic.")
    ] = None,
    quota: Annotated[
        float, typer.Option(min=0.001, max=1e9, metavar="MB", help="The oldest media go beyond this.")
    ] = 10_000,
) -> None:
    """Watch live cameras, with one alert for each drone. In a URL, ${NAME} comes from the environment."""
    from motiondet.settings import settings_from
    from motiondet.watch import receivers
    from motiondet.watch.addresses import parse_sources, parse_url
    from motiondet.watch.running import run_watch

    sources = parse_sources(cameras)
    per_camera = settings_from(settings, model=model, device=device, min_score=min_score, ignore=ignore)
    sends: dict[str, receivers.Send] = {"standard output": receivers.to_standard_output}
    if webhook:
        sends["the webhook"] = receivers.webhook(parse_url(webhook, ("http", "https"), "--webhook"))
    if mqtt:
        sends["the MQTT broker"] = receivers.mqtt(parse_url(mqtt, ("mqtt", "mqtts"), "--mqtt"))
    if not run_watch(sources, per_camera, sends, output, round(quota * 1e6)):
        raise typer.Exit(1)
