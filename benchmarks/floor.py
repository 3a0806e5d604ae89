"""The floor of the load benchmark: a discord.py bot that only answers "ok"."""

import os

import discord

client = discord.Client(intents=discord.Intents(guilds=True, messages=True, message_content=True), max_messages=None)


@client.event
async def on_message(message: discord.Message) -> None:
    if not message.author.bot:
        await message.channel.send("ok")


client.run(os.environ["DISCORD_TOKEN"])
